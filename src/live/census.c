#include "src/live/census.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"

struct entry {
    char name[32]; /* empty where a rank has fewer workers than another */
    char task[48];
    double busy;
};

/* If no task has ended, one long task may be running. */
static const char *main_task(const struct sfx_activity *before, const struct sfx_activity *now)
{
    const char *name = now->seconds > before->seconds ? now->codelet : "waiting";
    double most = 0;
    for (int i = 0; now->names[i]; i++) {
        if (now->codelet_seconds[i] - before->codelet_seconds[i] > most) {
            most = now->codelet_seconds[i] - before->codelet_seconds[i];
            name = now->names[i];
        }
    }
    return name;
}

static struct entry entry_of(struct sfx_census *census, int worker, double span)
{
    struct sfx_activity activity = sfx_activity_of(worker);
    struct sfx_activity *before = &census->activities[worker];
    struct entry entry = {.busy = (activity.seconds - before->seconds) / span};
    snprintf(entry.name, sizeof entry.name, "rank %d, %s %d", sfx_rank(),
             starpu_worker_get_type(worker) == STARPU_CUDA_WORKER ? "GPU" : "core",
             starpu_worker_get_devid(worker));
    snprintf(entry.task, sizeof entry.task, "%s", main_task(before, &activity));
    *before = activity;
    return entry;
}

json_t *sfx_census_take(struct sfx_census *census, MPI_Comm communicator)
{
    MPI_Request request;
    int workers = (int)starpu_worker_get_count(), most = 0;
    struct entry own[STARPU_NMAXWORKERS] = {0};
    double now = sfx_wall_seconds();
    for (int worker = 0; worker < workers; worker++)
        own[worker] = entry_of(census, worker, now - census->taken);
    census->taken = now;
    MPI_Iallreduce(&workers, &most, 1, MPI_INT, MPI_MAX, communicator, &request);
    sfx_wait_politely(&request);

    int count = sfx_rank() == 0 ? most * sfx_rank_count() : 0, bytes = most * (int)sizeof *own;
    struct entry *all = sfx_alloc(count, sizeof *all);
    MPI_Igather(own, bytes, MPI_BYTE, all, bytes, MPI_BYTE, 0, communicator, &request);
    sfx_wait_politely(&request);
    json_t *list = sfx_rank() == 0 ? json_array() : NULL;
    for (const struct entry *entry = all; entry < all + count; entry++) {
        if (*entry->name)
            json_array_append_new(list,
                                  json_pack("{ss ss sf}", "name", entry->name, "task", entry->task,
                                            "busy", fmin(fmax(entry->busy, 0), 1)));
    }
    free(all);
    return list;
}
