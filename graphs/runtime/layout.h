/* Which workers and which scheduler a run uses. Flags beat the user's STARPU_* variables, which
 * beat the defaults. */
#ifndef SFX_GRAPHS_RUNTIME_LAYOUT_H
#define SFX_GRAPHS_RUNTIME_LAYOUT_H

#include "graphs/runtime/machine.h"

enum sfx_device {
    SFX_DEVICE_AUTO,
    SFX_DEVICE_CPU,
    SFX_DEVICE_CUDA,
    SFX_DEVICE_ALL
};

struct sfx_layout_request {
    enum sfx_device device;
    int workers;           /* CPU workers per rank; 0 to choose */
    int tiles;             /* over all ranks; 0 to choose */
    const char *scheduler; /* NULL to choose */
};

struct sfx_layout {
    struct sfx_machine machine;
    struct sfx_gpus gpus;
    int cpu_workers, cuda_workers;         /* on this rank */
    int all_cpu_workers, all_cuda_workers; /* over all ranks */
    int tiles;                             /* as requested */
    const char *scheduler;
    bool fits_on_gpus;
};

struct sfx_workload {
    double unknowns;
    double core_seconds; /* roughly how long one core would take over the whole run */
};

/* Collective. */
int sfx_layout_choose(const struct sfx_layout_request *request, struct sfx_workload work,
                      struct sfx_layout *layout);

/* Collective. Revises the layout for data that would fill the GPUs `load` times over. */
int sfx_layout_overflow(const struct sfx_layout_request *request, double load,
                        struct sfx_layout *layout);

/* The same on every rank: how many tiles to make of a round of tasks that would take one core
 * `core_seconds`. */
int sfx_layout_tiles(const struct sfx_layout *layout, double core_seconds);

#endif
