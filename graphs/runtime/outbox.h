/* Where a worker shares its core with the MPI thread, a send that has not left when a task begins
 * waits for the task's end or the kernel's next tick, and the other rank with it. So the worker
 * first lends its core to the sends that were submitted before the task. */
#ifndef SFX_GRAPHS_RUNTIME_OUTBOX_H
#define SFX_GRAPHS_RUNTIME_OUTBOX_H

#include <stdbool.h>
#include <stdint.h>

/* Without a shared core, nothing waits. */
void sfx_outbox_start(bool shares_a_core);

/* A send is submitted, and later is over; the second suits StarPU as a callback. */
void sfx_outbox_add(void);
void sfx_outbox_remove(void *unused);
int64_t sfx_outbox_added(void);

/* On a worker, before a task: waits until `sends` are over, or they make no headway. */
void sfx_outbox_make_way(int64_t sends, double task_seconds);

#endif
