/* What the files of the kinetic solver share, for the models of codelets/kinetic/models.h. */
#ifndef SFX_GRAPHS_KINETIC_PARTS_H
#define SFX_GRAPHS_KINETIC_PARTS_H

#include "codelets/kinetic/observe.h"
#include "graphs/dg/rim.h"
#include "graphs/dg/weights.h"
#include "graphs/kinetic/streaming.h"

enum {
    SFX_MOST_KINETIC_SERIES = 16
};

struct sfx_kinetic {
    struct sfx_solver solver;
    struct sfx_streaming streaming;
    struct sfx_variant variant;
    struct sfx_kinetic_shape shape;
    struct sfx_kinetic_physics physics;
    bool is_forced, seeks_shocks, measures_force;
    double lead; /* the time by which the force has run ahead of the state */

    struct sfx_quantity fields[SFX_MOST_FIELDS], series[SFX_MOST_KINETIC_SERIES];
    int series_totals[SFX_MOST_KINETIC_SERIES];

    struct sfx_array f[SFX_MOST_VELOCITIES];
    struct sfx_array memory; /* only where the streaming keeps a share of the last moments */
    struct sfx_weights *weights;
    starpu_data_handle_t scratch, partials;
    struct sfx_reduction totals;

    /* Only where the mesh has a boundary. */
    struct sfx_rim rim;
    struct sfx_rim_formulas formulas;
    starpu_data_handle_t *faces, *given; /* by tile; the given values are those of the start */
    struct sfx_array inflow, change, traces[SFX_MOST_VELOCITIES];
    bool has_traces;
};

static inline bool sfx_kinetic_has_boundary(const struct sfx_kinetic *kinetic)
{
    return kinetic->solver.space->mesh.boundary_count > 0;
}

int sfx_kinetic_configure(struct sfx_settings *settings, struct sfx_clock end,
                          struct sfx_solver **made);
void sfx_kinetic_decompose(struct sfx_solver *solver, const struct sfx_layout *layout);
/* Sets all that follows from physics.lambda. */
void sfx_kinetic_set_speed(struct sfx_kinetic *kinetic);

/* Collective. The same, and then the step and its sweeps. */
int sfx_kinetic_prepare(struct sfx_kinetic *kinetic, struct sfx_clock now);

/* The distributions of a tile, or with `arrays` their traces, for a task. */
struct sfx_kinetic_state sfx_kinetic_use(const struct sfx_kinetic *kinetic,
                                         const struct sfx_array *arrays, int tile,
                                         struct sfx_buffers *buffers,
                                         enum starpu_data_access_mode mode);

/* Chooses the lattice speed, and puts the distributions at equilibrium. */
int sfx_kinetic_initialise(struct sfx_solver *solver);

int sfx_kinetic_read_boundaries(struct sfx_kinetic *kinetic);
int sfx_kinetic_boundary_create(struct sfx_kinetic *kinetic);
void sfx_kinetic_boundary_destroy(struct sfx_kinetic *kinetic);
struct sfx_kinetic_boundary_arguments
sfx_kinetic_use_boundary(const struct sfx_kinetic *kinetic, int tile, struct sfx_buffers *buffers);
/* Sets the inflow and its change, from one moment of the given values. `kept` is the step's
 * share of the last moments. */
void sfx_kinetic_submit_boundary(struct sfx_kinetic *kinetic, starpu_data_handle_t *given,
                                 int moment, double kept);

void sfx_kinetic_name_fields(struct sfx_kinetic *kinetic);
void sfx_kinetic_name_series(struct sfx_kinetic *kinetic);
void sfx_kinetic_submit_measure(struct sfx_solver *solver, struct sfx_reduction *totals);
void sfx_kinetic_submit_snapshot(struct sfx_solver *solver, struct sfx_clock now);
int sfx_kinetic_judge(const struct sfx_solver *solver, const double *record);
void sfx_kinetic_series_row(const struct sfx_solver *solver, const struct sfx_history *history,
                            int index, double *row);
int sfx_kinetic_views(const struct sfx_solver *solver, struct sfx_clock now,
                      struct sfx_view *views);
void sfx_kinetic_conclude(const struct sfx_solver *solver, const struct sfx_history *history,
                          struct sfx_diagnostics *diagnostics);

#endif
