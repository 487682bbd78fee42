/* What the files of the transport solver share. */
#ifndef SFX_GRAPHS_TRANSPORT_PARTS_H
#define SFX_GRAPHS_TRANSPORT_PARTS_H

#include "codelets/dg/sweep.h"
#include "graphs/dg/direct.h"
#include "graphs/dg/rim.h"
#include "graphs/dg/stepper.h"
#include "graphs/dg/sweep.h"
#include "graphs/dg/weights.h"

/* Every stage solves with tau = diagonal x step. */
struct sfx_transport_scheme {
    double diagonal;
    int stages;
    struct sfx_sweep_update updates[SFX_MOST_STAGES];
    double moments[SFX_MOST_STAGES]; /* of each stage's source and inflow, in steps */
    bool averaged; /* they are the means of those at the start and the end of a step */
};

/* The solves for one step length. */
struct sfx_transport_method {
    struct sfx_implicit problem;
    struct sfx_sweep *sweep;
    struct sfx_factors *factors;
};

struct sfx_transport {
    struct sfx_solver solver;
    const struct sfx_settings *settings;
    uint64_t seed;
    struct sfx_domain domain;
    struct sfx_flow flow;
    struct sfx_graph upwind; /* until the groups are final */
    const struct sfx_transport_scheme *scheme;
    struct sfx_stepper stepper;
    bool direct;
    const struct sfx_formula *source_formula;
    struct sfx_rim_formulas inflow_formulas;
    double varying_values; /* of the source and the inflow in one solve, on all ranks */

    struct sfx_array f, k;
    struct sfx_transport_method whole, partial; /* for whole steps, and for the last short one */
    struct sfx_given source, inflow;            /* those that vary have no handles here */
    struct sfx_rim rim;
    starpu_data_handle_t *fluxes; /* by tile: through the nodes of the rim */
    struct sfx_weights *weights;
    starpu_data_handle_t scratch;
    double time;
};

extern const struct sfx_key sfx_transport_keys[];

int sfx_transport_configure(struct sfx_settings *settings, struct sfx_clock end,
                            struct sfx_solver **made);
void sfx_transport_decompose(struct sfx_solver *solver, const struct sfx_layout *layout);

/* Surveys the boundary, and evaluates the source and the inflow if they are steady. */
int sfx_transport_given_create(struct sfx_transport *transport);
void sfx_transport_given_destroy(struct sfx_transport *transport);
/* The source and the inflow at some moments. Give them back even after a failure. */
int sfx_transport_given_at(const struct sfx_transport *transport, struct sfx_moments moments,
                           struct sfx_given *source, struct sfx_given *inflow);
void sfx_transport_give_back(const struct sfx_transport *transport, struct sfx_given given);
int sfx_transport_fill_initial(struct sfx_transport *transport);

void sfx_transport_name_results(struct sfx_solver *solver);
void sfx_transport_submit_measure(struct sfx_solver *solver, struct sfx_reduction *totals);
void sfx_transport_submit_snapshot(struct sfx_solver *solver, struct sfx_clock now);
void sfx_transport_series_row(const struct sfx_solver *solver, const struct sfx_history *history,
                              int index, double *row);
int sfx_transport_views(const struct sfx_solver *solver, struct sfx_clock now,
                        struct sfx_view *views);
void sfx_transport_conclude(const struct sfx_solver *solver, const struct sfx_history *history,
                            struct sfx_diagnostics *diagnostics);

#endif
