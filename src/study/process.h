/* Child processes, started without a shell. */
#ifndef SFX_STUDY_PROCESS_H
#define SFX_STUDY_PROCESS_H

#include "src/json/json.h"

/* From now on, a request to stop takes effect in sfx_process_run. */
void sfx_process_hold_signals(void);

/* The path of this program. */
const char *sfx_program(void);

struct sfx_process {
    int exit_status; /* 128 plus the number of a signal that ended it */
    bool timed_out;
    double seconds;
    char *output; /* the end of it, with that to standard error; the caller frees it */
};

/* Waits for the command, or ends it after `timeout` seconds, which may be infinite. `log` is a file
 * to keep its output in, or NULL. Returns SFX_STOPPED if this process was asked to stop, and
 * SFX_BAD_INPUT if the command cannot be started. */
int sfx_process_run(const json_t *words, const char *log, double timeout,
                    struct sfx_process *process);

/* One line on why it failed. The caller frees it. */
char *sfx_process_complaint(const struct sfx_process *process);

#endif
