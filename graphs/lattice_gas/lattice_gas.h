/* The lattice gas solver, and what its files share. */
#ifndef SFX_GRAPHS_LATTICE_GAS_LATTICE_GAS_H
#define SFX_GRAPHS_LATTICE_GAS_LATTICE_GAS_H

#include "codelets/lattice_gas/step.h"
#include "graphs/runtime/halo.h"
#include "graphs/solver.h"

extern const struct sfx_solver_type sfx_lattice_gas;
extern const struct sfx_key sfx_lg_keys[];

/* Branches of the seed. */
enum {
    SFX_LG_COLLISION_KEY,
    SFX_LG_PARTICLE_KEY,
    SFX_LG_NOISE_KEY
};

enum {
    SFX_LG_LONGEST_ROUND = 32 /* steps; also how long boundary values are held */
};

/* Formulas for density, u and v. A missing one is the reference density, or rest. */
struct sfx_lg_flow {
    const struct sfx_formula *formulas[3];
};

struct sfx_lg_obstacles {
    const struct sfx_formula *formula;
    struct sfx_mask image; /* no bits if there is none */
    double scale;          /* links per pixel */
    int margin;            /* open columns on each side */
    bool searched;
    bool blocked; /* no path leads through the image */
};

struct sfx_lg {
    struct sfx_solver solver;
    const struct sfx_settings *settings;

    struct sfx_lg_lattice lattice;
    uint64_t seed;
    double density;
    double force[2];
    struct sfx_lg_drive steady_drive; /* the kicks, which hold for the whole run */
    struct sfx_lg_obstacles obstacles;
    enum sfx_lg_boundary boundaries[SFX_SIDES];
    struct sfx_lg_flow boundary_flows[SFX_SIDES];
    struct sfx_lg_flow initial;
    int block;
    struct sfx_lg_averaging averaging;

    int task_steps;
    bool uses_gpus;
    struct sfx_array state, solid, sums;
    struct sfx_halo *state_halo, *snapshot_halo;
    starpu_data_handle_t scratch, drive;
    starpu_data_handle_t *supplied;       /* per tile */
    int64_t drive_expiry;                 /* the step from which the drive is out of date */
    double averaged_from, averaged_every; /* what the sums hold, as checkpoints remember it */
};

/* configure.c */
int sfx_lg_configure(struct sfx_settings *settings, struct sfx_clock end,
                     struct sfx_solver **solver);

/* decompose.c */
void sfx_lg_decompose(struct sfx_solver *solver, const struct sfx_layout *layout);
double sfx_lg_core_seconds(double sites, double steps);

/* obstacles.c */
int sfx_lg_read_image(struct sfx_lg *gas);
void sfx_lg_find_path(struct sfx_lg *gas);
int sfx_lg_fill_solid(struct sfx_lg *gas);
/* Unless there is one. */
void sfx_lg_create_picture_mask(struct sfx_lg *gas);
/* Copies some rows of the obstacles to that mask. The context is the gas. */
int sfx_lg_picture_solid(void *context, struct sfx_rows rows);

/* strokes.c */
void sfx_lg_draw(struct sfx_solver *solver, const struct sfx_stroke *strokes, int count);

/* flow.c */
struct sfx_lg_sampler {
    const struct sfx_lg *gas;
    const struct sfx_lg_flow *flow;
    struct sfx_evaluator *evaluators[3];
    unsigned uses; /* of all the formulas */
};

struct sfx_point sfx_lg_point(const struct sfx_lg *gas, int x, int y, unsigned uses,
                              int noise_branch);
struct sfx_lg_sampler sfx_lg_sampler_open(const struct sfx_lg *gas, const struct sfx_lg_flow *flow);
void sfx_lg_sampler_close(struct sfx_lg_sampler *sampler);
/* The equilibrium occupation of each channel at a site. Refuses a flow that has none. */
int sfx_lg_sample(struct sfx_lg_sampler *sampler, int x, int y, double time, double *occupations);

/* initial.c */
int sfx_lg_initialise(struct sfx_solver *solver);

/* drive.c */
int sfx_lg_read_drive(struct sfx_lg *gas);
/* Makes `drive` hold for the given step. It stays NULL where nothing drives the flow. */
int sfx_lg_update_drive(struct sfx_lg *gas, int64_t step);

/* kicks.c */
/* Fills `steady_drive`. Refuses a force that needs more than one kick per word and step. */
int sfx_lg_plan_kicks(struct sfx_lg *gas);

/* results.c */
void sfx_lg_describe_results(struct sfx_lg *gas);
void sfx_lg_series_row(const struct sfx_solver *solver, const struct sfx_history *history,
                       int index, double *row);
/* The mean between two records of a history. */
double sfx_lg_obstacle_force(const struct sfx_lg *gas, const double *earlier, const double *later,
                             int axis);
int sfx_lg_views(const struct sfx_solver *solver, struct sfx_clock now, struct sfx_view *views);

/* diagnostics.c */
void sfx_lg_conclude(const struct sfx_solver *solver, const struct sfx_history *history,
                     struct sfx_diagnostics *diagnostics);

static inline bool sfx_lg_has_force(const struct sfx_lg *gas)
{
    return gas->force[0] != 0 || gas->force[1] != 0;
}

/* The momentum in links per step of one unit of the kernels' along an axis. */
static inline double sfx_lg_momentum_unit(const struct sfx_lg *gas, int axis)
{
    return axis == 0 ? 0.5 : sfx_lg_row_spacing(gas->lattice.model);
}

#endif
