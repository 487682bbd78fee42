#include "graphs/runtime/layout.h"

#include <math.h>
#include <starpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "graphs/runtime/ranks.h"

/* A run that the cores finish sooner than this is not worth waking a GPU for. */
static const double gpu_worthwhile_seconds = 0.25;
/* With fewer unknowns, a core ends a step before a GPU has launched it. */
static const double gpu_worthwhile_unknowns = 1e4;
/* From this many cores on, a rank leaves one to its MPI thread. */
static const int cores_to_spare_one = 8;

static int variable_or(const char *name, int fallback)
{
    const char *text = getenv(name);
    return text && *text ? (int)strtol(text, NULL, 10) : fallback;
}

/* StarPU would run lws in place of a name that it does not know. */
static int find_scheduler(const char *name, const char **found)
{
    char known[SFX_MESSAGE_SIZE] = "";
    size_t length = 0;
    for (struct starpu_sched_policy **policy = starpu_sched_get_predefined_policies(); *policy;
         policy++) {
        *found = (*policy)->policy_name;
        if (strcasecmp(*found, name) == 0)
            return SFX_OK;
        length +=
            snprintf(known + length, sizeof known - length, "%s%s", length ? ", " : "", *found);
    }
    return sfx_fail(SFX_BAD_INPUT, "unknown scheduler '%s'; StarPU has %s", name, known);
}

/* Collective. */
static int count_cores(const struct sfx_layout *layout)
{
    int cores = layout->machine.cores;
    MPI_Allreduce(MPI_IN_PLACE, &cores, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return cores;
}

/* Collective. Runs this short are small, and gain little from many cores. */
static bool is_worth_a_gpu(struct sfx_workload work, const struct sfx_layout *layout)
{
    return work.core_seconds / sqrt(count_cores(layout)) >= gpu_worthwhile_seconds &&
           work.unknowns >= gpu_worthwhile_unknowns;
}

static int choose_gpus(const struct sfx_layout_request *request, struct sfx_workload work,
                       struct sfx_layout *layout)
{
    bool worthwhile = is_worth_a_gpu(work, layout);
    int limit = variable_or("STARPU_NCUDA", -1);
    bool unwanted = limit == 0 || (limit < 0 && !worthwhile);
    if (request->device == SFX_DEVICE_CPU || (request->device == SFX_DEVICE_AUTO && unwanted))
        return SFX_OK;
    sfx_gpus_find(&layout->machine, &layout->gpus);
    layout->cuda_workers = limit > 0 ? SFX_MIN(limit, layout->gpus.count) : layout->gpus.count;
    if (request->device != SFX_DEVICE_CUDA || layout->cuda_workers > 0)
        return SFX_OK;
#ifdef SFX_HAVE_CUDA
    return sfx_fail(SFX_BAD_INPUT, "--device cuda: no GPU was found; use --device cpu or auto");
#else
    return sfx_fail(SFX_BAD_INPUT, "--device cuda: this build has no CUDA; use --device cpu, or "
                                   "rebuild with scripts/setup --cuda");
#endif
}

static int choose_cpu_workers(const struct sfx_layout_request *request,
                              const struct sfx_layout *layout)
{
    if (layout->cuda_workers > 0 && request->device != SFX_DEVICE_ALL)
        return 0;
    int cores = layout->machine.cores;
    bool spare_one =
        (sfx_rank_count() > 1 || layout->cuda_workers > 0) && cores >= cores_to_spare_one;
    int workers = variable_or(
        "STARPU_NCPU", variable_or("STARPU_NCPUS", cores - layout->cuda_workers - spare_one));
    if (request->workers > 0)
        workers = request->workers;
    return SFX_MIN(SFX_MAX(workers, 1), STARPU_MAXCPUS);
}

/* Performance models know nothing of evictions, so beside a GPU that overflows they leave the cores
 * idle. */
static int choose_scheduler(const struct sfx_layout_request *request, struct sfx_layout *layout)
{
    const char *name = request->scheduler ? request->scheduler : getenv("STARPU_SCHED");
    bool steals =
        layout->all_cuda_workers == 0 || (!layout->fits_on_gpus && layout->all_cpu_workers > 0);
    if (!name || !*name)
        name = steals ? "lws" : "dmdar";
    return sfx_agree(find_scheduler(name, &layout->scheduler));
}

static void count_workers(const struct sfx_layout_request *request, struct sfx_layout *layout)
{
    layout->cpu_workers = choose_cpu_workers(request, layout);
    int workers[2] = {layout->cpu_workers, layout->cuda_workers};
    MPI_Allreduce(MPI_IN_PLACE, workers, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    layout->all_cpu_workers = workers[0];
    layout->all_cuda_workers = workers[1];
}

int sfx_layout_choose(const struct sfx_layout_request *request, struct sfx_workload work,
                      struct sfx_layout *layout)
{
    *layout = (struct sfx_layout){.tiles = request->tiles, .fits_on_gpus = true};
    sfx_machine_claim(&layout->machine);
    SFX_TRY(sfx_agree(choose_gpus(request, work, layout)));
    count_workers(request, layout);
    return choose_scheduler(request, layout);
}

/* The data streams through the GPUs, in tiles small enough to hold several. Enough cores read it
 * faster than the bus carries it. */
int sfx_layout_overflow(const struct sfx_layout_request *request, double load,
                        struct sfx_layout *layout)
{
    const int tiles_held = 6, tiles_per_core = 4, cores_to_beat_a_bus = 8;
    if (request->device == SFX_DEVICE_AUTO &&
        count_cores(layout) >= cores_to_beat_a_bus * layout->all_cuda_workers) {
        layout->cuda_workers = 0;
        count_workers(request, layout);
        return choose_scheduler(request, layout);
    }
    layout->fits_on_gpus = false;
    if (layout->tiles == 0)
        layout->tiles = SFX_MAX(layout->all_cuda_workers * (int)fmin(ceil(tiles_held * load), 1024),
                                tiles_per_core * layout->all_cpu_workers);
    return choose_scheduler(request, layout);
}

int sfx_layout_tiles(const struct sfx_layout *layout, double core_seconds)
{
    const double shortest_task = 100e-6; /* below this, more workers gain nothing */
    const double roomy_task = 4e-3;      /* above this, spare tiles to balance with are free */
    const int most_per_worker = 4;
    if (layout->tiles > 0)
        return layout->tiles;
    int ranks = sfx_rank_count();
    if (layout->all_cuda_workers > 0) /* each cut costs a GPU more than all the cores could add */
        return SFX_MAX(layout->all_cuda_workers, ranks);
    int workers = SFX_CEIL_DIV(layout->all_cpu_workers, ranks);
    double rank_seconds = core_seconds / ranks;
    if (workers == 1 || rank_seconds < workers * shortest_task)
        return ranks * (int)fmax(1, fmin(workers, rank_seconds / shortest_task));
    return ranks * workers *
           (int)fmax(1, fmin(most_per_worker, rank_seconds / workers / roomy_task));
}
