/* StarPU's own trace, a file per rank, which StarPU writes as it shuts down. */
#ifndef SFX_GRAPHS_RUNTIME_FXT_H
#define SFX_GRAPHS_RUNTIME_FXT_H

#include <stdbool.h>

/* A file's name is this, an underscore and the rank. StarVZ looks for prof_file_*. */
#define SFX_FXT_STEM "prof_file_starflux"

/* Collective, before the runtime starts. Fails, with the reason, where there can be no such trace.
 */
int sfx_fxt_prepare(void);
/* Begins to record, for a file in `folder`, which it creates. Only after sfx_fxt_prepare. */
int sfx_fxt_start(const char *folder);
/* Stops it if the rank's timeline has come to the last event that StarPU's buffer is likely to
 * hold. Writing out a full buffer would stall the run, and show in both traces. */
void sfx_fxt_heed_events(int count);
int sfx_fxt_most_events(void);
bool sfx_fxt_is_full(void);
/* Records no more. Does nothing unless started. */
void sfx_fxt_stop(void);
/* After the runtime has stopped. Leaves no file of a trace that never started. */
void sfx_fxt_release(void);

#endif
