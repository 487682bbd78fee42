/* How many tasks of each codelet the workers run, and for how long. */
#ifndef SFX_GRAPHS_RUNTIME_TIMING_H
#define SFX_GRAPHS_RUNTIME_TIMING_H

#include <starpu.h>
#include <stdbool.h>

/* Takes the task's epilogue callback. The worker that takes the task must call the second. */
void sfx_timing_attach(struct starpu_task *task);
void sfx_timing_begin(const struct starpu_codelet *codelet);

/* The tasks that this rank's workers of one kind have run, timed or not. */
int64_t sfx_tasks_run(enum starpu_worker_archtype kind);
int64_t sfx_tasks_run_by(int worker);

enum {
    SFX_MOST_CODELETS = 64
};

/* What a worker is doing, as any thread may ask while it runs. */
struct sfx_activity {
    const char *codelet;       /* the last that it took; NULL before the first */
    double seconds;            /* in tasks, the present one included */
    double background_seconds; /* of those, in finished tasks of low priority */
    /* Of its timed tasks. A codelet keeps its place; the names end with NULL. */
    const char *names[SFX_MOST_CODELETS + 1];
    double codelet_seconds[SFX_MOST_CODELETS];
};

struct sfx_activity sfx_activity_of(int worker);

/* Whether the tasks that end from now on are timed; at first they are not. */
void sfx_timing_enable(bool enabled);

struct sfx_codelet_time {
    char name[48];
    enum starpu_worker_archtype kind;
    int64_t tasks;
    double seconds;
};

/* Collective, with no task running. Returns the count of `*times`, which the caller frees: on rank
 * 0 one for each codelet and kind of worker, summed over the ranks, and elsewhere none. */
int sfx_timing_gather(struct sfx_codelet_time **times);

#endif
