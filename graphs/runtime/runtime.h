/* Starting and stopping StarPU. */
#ifndef SFX_GRAPHS_RUNTIME_RUNTIME_H
#define SFX_GRAPHS_RUNTIME_RUNTIME_H

#include "graphs/runtime/layout.h"

/* Collective. The layout must outlive the runtime. */
int sfx_runtime_start(const struct sfx_layout *layout);
/* Collective. */
void sfx_runtime_stop(void);

/* Waits for this rank's tasks and messages. */
void sfx_runtime_wait(void);

/* Runs sfx_parallel on this rank's cores, with the workers out of the way. */
int sfx_runtime_on_host(int (*work)(void *context, int part, int parts), void *context);

/* The name of the policy that StarPU really runs. */
const char *sfx_runtime_scheduler(void);

/* The bytes that StarPU has allocated on this rank's GPUs. */
double sfx_runtime_gpu_bytes(void);

#endif
