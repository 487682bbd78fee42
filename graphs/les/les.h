/* The large-eddy simulation, and what its files share. */
#ifndef SFX_GRAPHS_LES_LES_H
#define SFX_GRAPHS_LES_LES_H

#include "codelets/les/task.h"
#include "graphs/les/additions.h"
#include "graphs/les/domain.h"
#include "graphs/runtime/halo.h"
#include "graphs/solver.h"

extern const struct sfx_solver_type sfx_les_solver;
extern const struct sfx_key sfx_les_keys[];

enum {
    SFX_LES_SIDES = 6 /* those of a tile, then the ground and the top */
};

struct sfx_les_wall {
    enum sfx_les_boundary type;
    enum sfx_les_heating heating;
    const struct sfx_formula *values[4]; /* per field; NULL for 0 */
};

/* What the choice of the step remembers. A checkpoint holds all of it. */
struct sfx_les_stepper {
    double past[2]; /* the last two steps, the latest first; 0 before the start */
    double rate;    /* the stability rate of the state before the last step */
    double longest; /* step so far */
};

/* Rates at which walls and forces would move a fluid at rest, whose own rate says nothing of it. */
struct sfx_les_drive {
    double steady; /* of moving walls and the sponge, which bears on stability */
    double onset;  /* of forces and heating: the inverse of the time to move by a cell */
};

/* Time averages by the trapezoidal rule. The sums end half the last step before the present. */
struct sfx_les_average {
    bool enabled;
    double from;
    double weight;      /* in the sums */
    double pending;     /* the present state's share of the last step */
    double summed_from; /* what the sums hold, as checkpoints remember it; -1 for nothing */
};

struct sfx_les {
    struct sfx_solver solver;
    const struct sfx_settings *settings;
    uint64_t seed;

    struct sfx_les_domain domain;
    struct sfx_les_physics physics;
    struct sfx_les_wall walls[SFX_LES_SIDES];
    const struct sfx_formula *initial[4], *sources[4];
    bool walls_vary, sources_vary; /* in time */
    /* Set by an addition's `configure`: SFX_LES_SOURCE then exists, and the addition overwrites it
     * in each step. It raises `drive` in its `allocate` to bound every step, or later and then
     * calls sfx_les_heed_drive to bound the next one. */
    bool sourced_by_additions;

    int order; /* of Adams-Bashforth */
    double cfl;
    double fixed_step;          /* 0 for an adaptive one */
    double least_rate;          /* from the drive at the start, on any rank */
    double duration;            /* of the run; infinite if it ends at a step */
    struct sfx_les_drive drive; /* on this rank, by the formulas since it was last taken */
    struct sfx_les_stepper stepper;
    struct sfx_les_step step;
    struct sfx_les_average average;

    /* Arrays with no planes are absent. */
    struct sfx_array arrays[SFX_LES_ARRAYS];
    struct sfx_halo *halos[SFX_LES_ARRAYS]; /* of those that have one */
    starpu_data_handle_t levels, base;
    starpu_data_handle_t *wall_offsets; /* per tile */
    double *base_table;
    struct sfx_reduction rate;
    struct sfx_les_pressure *pressure;
    struct sfx_les_observer *observer;
    struct sfx_les_open *open;          /* NULL without open sides */
    void *additions[SFX_LES_ADDITIONS]; /* NULL for those that are absent */
};

/* submit.c: a task on each tile. */
struct sfx_les_task {
    struct starpu_codelet *codelet;
    double nanoseconds;                                /* per cell on a core, roughly */
    enum starpu_data_access_mode modes[SFX_LES_ROLES]; /* levels, ground and base are always read */
    struct sfx_halo *fills, *publishes;                /* or NULL; the latter is exchanged */
    struct sfx_reduction *totals; /* written a part per tile, or with STARPU_R read whole */
    double weights[2];
    /* Adds the buffers of the iterative solve, or NULL. */
    void (*use_krylov)(struct sfx_les *les, int tile, struct sfx_buffers *buffers,
                       struct sfx_les_arguments *arguments);
};

void sfx_les_submit(struct sfx_les *les, const struct sfx_les_task *task);
/* For a codelet whose arguments extend these. Adds the task's handles to `buffers`. */
struct sfx_les_arguments sfx_les_arguments_of(struct sfx_les *les, const struct sfx_les_task *task,
                                              int tile, struct sfx_buffers *buffers);

/* les.c. Brings the ghosts of the state, the surface and the eddy viscosity up to date with the
 * present state, for an observer. The eddy viscosity's own ghosts are left stale. */
void sfx_les_submit_closure(struct sfx_les *les);

/* pressure.c: for the summary. */
const char *sfx_les_preconditioner_name(const struct sfx_les *les);
/* Since this run began: preconditioner applications per solve, and the worst relative residual. */
void sfx_les_solver_effort(const struct sfx_les *les, double *applications, double *residual);

#endif
