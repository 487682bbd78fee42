#include "graphs/runtime/runtime.h"

#include <math.h>
#include <starpu_mpi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "graphs/runtime/models.h"
#include "graphs/runtime/outbox.h"
#include "graphs/runtime/ranks.h"
#include "graphs/runtime/submit.h"
#include "graphs/runtime/timing.h"

enum {
    CACHE_LINE = 64 /* bytes */
};

static const struct sfx_layout *running;
static MPI_Comm task_communicator;

enum precedence {
    BELOW_USER,
    ABOVE_USER
};

static void set_variable(const char *name, long value, enum precedence precedence)
{
    char text[32];
    snprintf(text, sizeof text, "%ld", value);
    setenv(name, text, precedence == ABOVE_USER);
}

static void configure_gpus(const struct sfx_layout *layout)
{
    if (layout->cuda_workers == 0) {
        /* StarPU would otherwise wake and calibrate GPUs that the run leaves alone. */
        setenv("CUDA_VISIBLE_DEVICES", "", 1);
        return;
    }
    char ids[4 * SFX_MOST_GPUS] = "";
    for (int i = 0; i < layout->cuda_workers; i++)
        snprintf(ids + strlen(ids), sizeof ids - strlen(ids), "%d ", layout->gpus.ids[i]);
    setenv("STARPU_WORKERS_CUDAID", ids, 0);
    set_variable("STARPU_LIMIT_CUDA_MEM", (long)(layout->gpus.memory / (1 << 20)), BELOW_USER);
    if (layout->fits_on_gpus) {
        /* Writing tiles back to the host, in case they must be evicted, costs a factor of five. */
        set_variable("STARPU_MINIMUM_CLEAN_BUFFERS", 0, BELOW_USER);
        set_variable("STARPU_TARGET_CLEAN_BUFFERS", 0, BELOW_USER);
    } else {
        /* Small buffers would each pin a whole chunk, and a task wait for ever for room. */
        set_variable("STARPU_SUBALLOCATOR", 0, BELOW_USER);
    }
}

/* Variables override starpu_conf, so everything goes through them. */
static void configure(const struct sfx_layout *layout)
{
    setenv("STARPU_SCHED", layout->scheduler, 1);
    unsetenv("STARPU_NCPUS");
    set_variable("STARPU_NCPU", layout->cpu_workers, ABOVE_USER);
    set_variable("STARPU_NCUDA", layout->cuda_workers, ABOVE_USER);
    set_variable("STARPU_NOPENCL", 0, ABOVE_USER);
    set_variable("STARPU_CATCH_SIGNALS", 0, ABOVE_USER);
    set_variable("STARPU_SILENT", 1, BELOW_USER);
    /* With each rank submitting only its own tasks, the cache would serve stale halos. */
    set_variable("STARPU_MPI_CACHE", 0, ABOVE_USER);
    /* A limit on pending sends can deadlock ranks that have many neighbours. */
    set_variable("STARPU_MPI_NDETACHED_SEND", 0, BELOW_USER);
    if (!getenv("STARPU_WORKERS_CPUID") && !getenv("STARPU_WORKERS_COREID")) {
        set_variable("STARPU_WORKERS_NOBIND", 1, ABOVE_USER);
        set_variable("STARPU_MPI_NOBIND", 1, BELOW_USER);
    }
    configure_gpus(layout);
}

static void pin_worker(void *unused)
{
    (void)unused;
    sched_setaffinity(0, sizeof(cpu_set_t), &running->machine.core_sets[starpu_worker_get_id()]);
}

static int spare_cores(const struct sfx_layout *layout)
{
    return layout->machine.cores - layout->cpu_workers - layout->cuda_workers;
}

static bool shares_a_core_with_mpi(const struct sfx_layout *layout)
{
    return sfx_rank_count() > 1 && layout->machine.exclusive && spare_cores(layout) == 0;
}

/* Fewer workers than cores are left to the kernel, so that runs side by side do not collide. */
static bool should_pin(const struct sfx_layout *layout)
{
    int spare = spare_cores(layout);
    bool fills_share = spare == 0 || (spare == 1 && sfx_rank_count() > 1);
    return layout->machine.exclusive && fills_share && getenv("STARPU_WORKERS_NOBIND");
}

/* StarPU's idle workers spin, on cores that the submitting, writing and MPI threads need too, and
 * steal each task of a chain from the core that holds its data. So one that is idle soon yields,
 * and later sleeps for a small share of the time that it has been idle. A GPU's worker keeps
 * polling. StarPU also calls this between tasks, where a yield would hand a time slice to any busy
 * program. */
static unsigned rest_if_idle(void *unused)
{
    const double yield_after = 10e-6;
    const double sleep_after = 400e-6;
    const double longest_sleep = 1e-3;
    static _Thread_local double idle_since;
    static _Thread_local int64_t tasks_then = -1;
    (void)unused;
    int worker = starpu_worker_get_id();
    int64_t tasks = worker < 0 ? 0 : sfx_tasks_run_by(worker);
    if (tasks != tasks_then)
        idle_since = sfx_wall_seconds();
    tasks_then = tasks;
    double idle = sfx_wall_seconds() - idle_since;
    if (idle > sleep_after && worker >= 0 && starpu_worker_get_type(worker) == STARPU_CPU_WORKER)
        usleep((useconds_t)(1e6 * SFX_MIN(idle / 16, longest_sleep)));
    else if (idle > yield_after)
        sched_yield();
    return 1;
}

/* On huge pages if it is large. */
static void *allocate_aligned(size_t bytes, size_t alignment)
{
    const size_t huge_page = 2 << 20;
    bool large = bytes >= huge_page;
    void *memory;
    /* Told of a failure, StarPU would wait for ever for something to evict. */
    if (posix_memalign(&memory, large ? huge_page : alignment, bytes) != 0)
        sfx_out_of_memory((double)bytes);
    if (large)
        madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
    return memory;
}

/* A stencil walks dozens of arrays at once. Small pages would pay for that in misses of the TLB,
 * and arrays that all start on a page would crowd the same sets of the caches. So a block starts
 * some way into its allocation, whose address stands just before it. */
static int allocate_on_host(unsigned node, void **block, size_t bytes, int flags)
{
    (void)node;
    (void)flags;
    const size_t staggered_from = 64 << 10;
    static atomic_uint count;
    size_t lead = CACHE_LINE * (size_t)(1 + (bytes >= staggered_from ? count++ * 67 % 509 : 0));
    void *memory = allocate_aligned(lead + bytes, CACHE_LINE);
    *block = (char *)memory + lead;
    ((void **)*block)[-1] = memory;
    return 0;
}

static int free_on_host(unsigned node, void *block, size_t bytes, int flags)
{
    (void)node;
    (void)bytes;
    (void)flags;
    free(((void **)block)[-1]);
    return 0;
}

/* CUDA takes nearly three times as long to allocate and free pinned memory itself. No two pinned
 * blocks may share a page. */
static int allocate_pinned(unsigned node, void **block, size_t bytes, int flags)
{
    (void)node;
    const size_t page = sysconf(_SC_PAGESIZE), whole = SFX_ROUND_UP(SFX_MAX(bytes, 1), page);
    *block = allocate_aligned(whole, page);
    if (flags & STARPU_MALLOC_PINNED && starpu_memory_pin(*block, whole) != 0)
        sfx_out_of_memory((double)bytes);
    return 0;
}

static int free_pinned(unsigned node, void *block, size_t bytes, int flags)
{
    (void)node;
    if (flags & STARPU_MALLOC_PINNED)
        starpu_memory_unpin(block, bytes);
    free(block);
    return 0;
}

static int start_starpu(const struct sfx_layout *layout)
{
    configure(layout);
    SFX_TRY(sfx_models_open(layout->cuda_workers > 0 ? layout->gpus.visible : 0));
    if (layout->cuda_workers == 0)
        starpu_malloc_set_hooks(allocate_on_host, free_on_host);
    else
        starpu_malloc_set_hooks(allocate_pinned, free_pinned);
    int error = starpu_init(NULL);
    sfx_models_calibrated();
    if (error != 0)
        return sfx_fail(SFX_FAILED, "StarPU did not start: %s", strerror(-error));
    return SFX_OK;
}

/* One slow task on a core keeps the GPU waiting, and so does a GPU's whole tile on the bus. But
 * data that the GPU cannot hold is no nearer to it than to the cores. */
static struct sfx_core_limits choose_core_limits(const struct sfx_layout *layout)
{
    const double longest = 0.02, largest = 1 << 20;
    if (layout->cuda_workers == 0 || layout->cpu_workers == 0 || !layout->fits_on_gpus)
        return (struct sfx_core_limits){INFINITY, INFINITY};
    return (struct sfx_core_limits){longest, layout->tiles > 0 ? INFINITY : largest};
}

int sfx_runtime_start(const struct sfx_layout *layout)
{
    running = layout;
    SFX_TRY(sfx_agree(start_starpu(layout)));
    starpu_malloc_set_align(CACHE_LINE);
    starpu_progression_hook_register(rest_if_idle, NULL);
    if (should_pin(layout))
        starpu_execute_on_each_worker(pin_worker, NULL, STARPU_CPU | STARPU_CUDA);
    if (sfx_rank_count() > 1) {
        MPI_Comm_dup(MPI_COMM_WORLD, &task_communicator);
        if (starpu_mpi_init_comm(NULL, NULL, 0, task_communicator) != 0)
            sfx_fatal("StarPU-MPI did not start");
    }
    sfx_outbox_start(shares_a_core_with_mpi(layout));
    sfx_submit_start(task_communicator, choose_core_limits(layout));
    return SFX_OK;
}

void sfx_runtime_wait(void)
{
    starpu_task_wait_for_all();
    if (sfx_rank_count() > 1)
        starpu_mpi_wait_for_all(task_communicator);
}

void sfx_runtime_stop(void)
{
    sfx_runtime_wait();
    if (sfx_rank_count() > 1) {
        starpu_mpi_shutdown_comm(task_communicator);
        MPI_Comm_free(&task_communicator);
    }
    starpu_shutdown();
    sfx_models_close();
}

int sfx_runtime_on_host(int (*work)(void *context, int part, int parts), void *context)
{
    starpu_pause();
    int status = sfx_parallel(running->machine.cores, work, context);
    starpu_resume();
    return status;
}

const char *sfx_runtime_scheduler(void)
{
    return starpu_sched_ctx_get_sched_policy(0)->policy_name;
}

double sfx_runtime_gpu_bytes(void)
{
    double bytes = 0;
    for (unsigned node = 0; node < starpu_memory_nodes_get_count(); node++) {
        if (starpu_node_get_kind(node) == STARPU_CUDA_RAM)
            bytes += (double)starpu_memory_get_used(node);
    }
    return bytes;
}
