#include "graphs/runtime/outbox.h"

#include <math.h>
#include <sched.h>
#include <starpu.h>
#include <stdatomic.h>

static bool is_shared;
static int64_t added;
static atomic_llong removed;

void sfx_outbox_start(bool shares_a_core)
{
    is_shared = shares_a_core;
}

void sfx_outbox_add(void)
{
    added++;
}

void sfx_outbox_remove(void *unused)
{
    (void)unused;
    removed++;
}

int64_t sfx_outbox_added(void)
{
    return added;
}

/* A send may be waiting for another task or a busy receiver, so patience is a small share of the
 * task. It counts yields and not time, since the submitting thread may take the core as well. */
void sfx_outbox_make_way(int64_t sends, double task_seconds)
{
    const double seconds_per_yield = 40e-6, most_yields = 64;
    if (!is_shared || starpu_worker_get_type(starpu_worker_get_id()) != STARPU_CPU_WORKER)
        return;
    int patience = (int)fmin(task_seconds / seconds_per_yield, most_yields), left = patience;
    starpu_worker_relax_on(); /* or the MPI thread could not hand this worker a task */
    do {
        int64_t before = removed;
        sched_yield();
        left = removed > before ? patience : left - 1;
    } while (removed < sends && left > 0);
    starpu_worker_relax_off();
}
