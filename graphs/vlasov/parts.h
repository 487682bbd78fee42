/* What the files of the Vlasov model share. */
#ifndef SFX_GRAPHS_VLASOV_PARTS_H
#define SFX_GRAPHS_VLASOV_PARTS_H

#include "codelets/vlasov/observe.h"
#include "graphs/dg/rim.h"
#include "graphs/dg/weights.h"
#include "graphs/kinetic/streaming.h"
#include "graphs/vlasov/poisson.h"

struct sfx_vlasov {
    struct sfx_solver solver;
    struct sfx_streaming streaming;
    struct sfx_velocity_grid grid;
    bool has_poisson, collides, is_pushed, push_varies, has_inflow;
    double relaxation_time;
    struct sfx_quantity fields[5], series[7];

    struct sfx_array f[SFX_VLASOV_ARRAYS], moments;
    char names[SFX_VLASOV_ARRAYS][16];
    struct sfx_array acceleration; /* the given one, a plane per axis */
    struct sfx_poisson poisson;
    struct sfx_weights *weights;
    starpu_data_handle_t partials;
    struct sfx_reduction totals;

    struct sfx_rim_formulas formulas;
    struct sfx_rim rim;
    struct sfx_array inflow; /* a plane per velocity */
};

int sfx_vlasov_configure(struct sfx_settings *settings, struct sfx_clock end,
                         struct sfx_solver **made);
void sfx_vlasov_decompose(struct sfx_solver *solver, const struct sfx_layout *layout);

/* These three are collective. The last two put new handles in their arrays, so they wait for no
 * task that reads the old ones. */
int sfx_vlasov_initialise(struct sfx_solver *solver);
int sfx_vlasov_sample_acceleration(struct sfx_vlasov *vlasov, double time);
int sfx_vlasov_sample_inflow(struct sfx_vlasov *vlasov, struct sfx_moments moments);

/* Collective. The moments of the present state, and from them the field, if there is one. */
void sfx_vlasov_submit_moments(struct sfx_vlasov *vlasov);

void sfx_vlasov_name_results(struct sfx_vlasov *vlasov);
void sfx_vlasov_submit_measure(struct sfx_solver *solver, struct sfx_reduction *totals);
void sfx_vlasov_submit_snapshot(struct sfx_solver *solver, struct sfx_clock now);
int sfx_vlasov_judge(const struct sfx_solver *solver, const double *record);
void sfx_vlasov_series_row(const struct sfx_solver *solver, const struct sfx_history *history,
                           int index, double *row);
int sfx_vlasov_views(const struct sfx_solver *solver, struct sfx_clock now, struct sfx_view *views);
void sfx_vlasov_conclude(const struct sfx_solver *solver, const struct sfx_history *history,
                         struct sfx_diagnostics *diagnostics);

#endif
