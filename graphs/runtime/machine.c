#include "graphs/runtime/machine.h"

#include <hwloc.h>
#include <hwloc/glibc-sched.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef SFX_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

#include "base/memory.h"
#include "graphs/runtime/limits.h"
#include "graphs/runtime/ranks.h"

/* Open MPI binds a rank to one core or socket unless told otherwise. Nobody asked for that binding,
 * so it is undone; one that the user or the batch system chose is kept. */
static bool bound_by_default(void)
{
    static const char *const choices[] = {
        "OMPI_MCA_hwloc_base_binding_policy",
        "OMPI_MCA_hwloc_base_cpu_set",
        "OMPI_MCA_hwloc_base_cpu_list",
        "OMPI_MCA_rmaps_base_cpus_per_proc",
        "OMPI_MCA_orte_rankfile",
        "OMPI_MCA_rmaps_rank_file_path",
    };
    for (int i = 0; i < SFX_COUNT(choices); i++) {
        if (getenv(choices[i]))
            return false;
    }
    const char *mapping = getenv("OMPI_MCA_rmaps_base_mapping_policy");
    return getenv("OMPI_MCA_orte_bound_at_launch") && !(mapping && strcasestr(mapping, "pe="));
}

/* The launcher's own binding, which holds what taskset or a batch system allowed the job. */
static cpu_set_t launcher_binding(const cpu_set_t *own)
{
    cpu_set_t set = *own;
    if (getenv("OMPI_COMM_WORLD_SIZE") && sched_getaffinity(getppid(), sizeof set, &set) == 0)
        CPU_OR(&set, &set, own);
    return set;
}

/* The physical cores that a binding touches, each as its hardware threads within the binding. */
static int list_cores(hwloc_topology_t topology, const cpu_set_t *binding, cpu_set_t *cores)
{
    int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
    int count = 0;
    hwloc_obj_t core = NULL;
    while ((core = hwloc_get_next_obj_by_depth(topology, depth, core)) && count < CPU_SETSIZE) {
        hwloc_cpuset_to_glibc_sched_affinity(topology, core->cpuset, &cores[count], sizeof *cores);
        CPU_AND(&cores[count], &cores[count], binding);
        count += CPU_COUNT(&cores[count]) > 0;
    }
    if (count == 0)
        cores[count++] = *binding;
    return count;
}

double sfx_rank_memory(void)
{
    double total = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double shared = fmin(total, sfx_group_memory("/proc/self/cgroup", "/sys/fs/cgroup"));
    return fmin(shared / sfx_local_rank_count(), sfx_process_memory());
}

/* Ranks with the same binding divide it; more ranks than cores all float over all of them. */
static void take_share(struct sfx_machine *machine, hwloc_topology_t topology,
                       const cpu_set_t *bindings, cpu_set_t *cores)
{
    const cpu_set_t *own = &bindings[machine->local_rank];
    int sharers = 1;
    int place = 0;
    for (int i = 0; i < machine->local_ranks; i++) {
        bool same = i != machine->local_rank && CPU_EQUAL(&bindings[i], own);
        sharers += same;
        place += same && i < machine->local_rank;
    }
    int count = list_cores(topology, own, cores);
    int each = count / sharers;
    int allowed = (int)fmin(each, sfx_core_quota() / machine->local_ranks);
    machine->exclusive = each > 0 && allowed == each;
    machine->cores = SFX_MIN(SFX_MAX(allowed, 1), SFX_MOST_CORES);
    cpu_set_t share = *own;
    if (machine->exclusive) {
        CPU_ZERO(&share);
        for (int i = 0; i < machine->cores; i++) {
            machine->core_sets[i] = cores[place * count / sharers + i];
            CPU_OR(&share, &share, &machine->core_sets[i]);
        }
    }
    sched_setaffinity(0, sizeof share, &share);
}

void sfx_machine_claim(struct sfx_machine *machine)
{
    MPI_Comm host;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_rank(host, &machine->local_rank);
    machine->local_ranks = sfx_local_rank_count();
    machine->memory = sfx_rank_memory();

    cpu_set_t own;
    sched_getaffinity(0, sizeof own, &own);
    cpu_set_t whole = launcher_binding(&own);
    cpu_set_t *bindings = sfx_alloc(machine->local_ranks, sizeof *bindings);
    MPI_Allgather(bound_by_default() ? &whole : &own, sizeof own, MPI_BYTE, bindings, sizeof own,
                  MPI_BYTE, host);
    MPI_Comm_free(&host);

    hwloc_topology_t topology;
    hwloc_topology_init(&topology);
    hwloc_topology_load(topology);
    cpu_set_t *cores = sfx_alloc(CPU_SETSIZE, sizeof *cores);
    machine->host_cores = list_cores(topology, &whole, cores);
    take_share(machine, topology, bindings, cores);
    hwloc_topology_destroy(topology);
    free(cores);
    free(bindings);
}

#ifdef SFX_HAVE_CUDA
/* Other programs may hold some of a GPU's memory, or so much that it gives no context. */
static double least_free_bytes(const struct sfx_gpus *gpus)
{
    double least = INFINITY;
    for (int i = 0; i < gpus->count; i++) {
        size_t bytes = 0;
        size_t total = 0;
        bool usable = cudaSetDevice(gpus->ids[i]) == cudaSuccess &&
                      cudaMemGetInfo(&bytes, &total) == cudaSuccess;
        least = fmin(least, usable ? (double)bytes : 0);
    }
    return least;
}
#endif

void sfx_gpus_find(const struct sfx_machine *machine, struct sfx_gpus *gpus)
{
    *gpus = (struct sfx_gpus){.sharers = 1};
#ifdef SFX_HAVE_CUDA
    if (cudaGetDeviceCount(&gpus->visible) != cudaSuccess || gpus->visible == 0) {
        gpus->visible = 0;
        return;
    }
    int usable = SFX_MIN(gpus->visible, SFX_MOST_GPUS);
    gpus->count = SFX_MAX(usable / machine->local_ranks, 1);
    gpus->sharers = SFX_CEIL_DIV(machine->local_ranks, usable);
    for (int i = 0; i < gpus->count; i++)
        gpus->ids[i] = machine->local_rank * usable / machine->local_ranks + i;
    struct cudaDeviceProp properties = {0};
    cudaGetDeviceProperties(&properties, gpus->ids[0]);
    snprintf(gpus->name, sizeof gpus->name, "%s", properties.name);
    const double context_bytes = 0.6e9; /* what the driver takes for each further process */
    const double kernel_bytes = 0.2e9;  /* and for the kernels that are yet to be loaded */
    double unused = 0.97 * least_free_bytes(gpus) - (gpus->sharers - 1) * context_bytes;
    gpus->memory = fmax(unused / gpus->sharers - kernel_bytes, 0);
    const char *limit = getenv("STARPU_LIMIT_CUDA_MEM");
    if (limit && strtod(limit, NULL) > 0)
        gpus->memory = strtod(limit, NULL) * (1 << 20);
#else
    (void)machine;
#endif
}
