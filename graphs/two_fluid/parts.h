/* What the files of the two-fluid solver share. */
#ifndef SFX_GRAPHS_TWO_FLUID_PARTS_H
#define SFX_GRAPHS_TWO_FLUID_PARTS_H

#include "codelets/two_fluid/fields.h"
#include "codelets/two_fluid/measure.h"
#include "codelets/two_fluid/step.h"
#include "graphs/probes.h"
#include "graphs/runtime/halo.h"
#include "graphs/solver.h"

/* A plane shock in the initial state. */
struct sfx_tf_shock {
    double mach; /* 0 for none */
    double at;
    int axis, sign; /* of its motion */
};

struct sfx_tf_stepper {
    double cfl, fixed_step;
    struct sfx_reduction rates[2]; /* of the states after even and odd steps */
    bool is_unread;                /* the present state's */
    double inflow_rate;
    /* A checkpoint holds these. */
    double rate;        /* from which the next step is chosen */
    double latest_rate; /* that has been read */
    double step;        /* the last, before it was shortened to land on a time */
    double longest;
};

struct sfx_tf_probes {
    struct sfx_names names;
    int cells[SFX_MOST_PROBES][2];
};

struct sfx_two_fluid {
    struct sfx_solver solver;
    struct sfx_settings *settings;
    struct sfx_tf_domain domain;
    enum sfx_tf_side sides[SFX_SIDES];
    int order;
    uint64_t seed;
    bool has_liquid;
    struct sfx_tf_shock shock;
    struct sfx_tf_probes probes;
    struct sfx_quantity series[SFX_TF_TOTALS + SFX_TF_PRIMITIVES * SFX_MOST_PROBES];
    char probe_columns[SFX_TF_PRIMITIVES * SFX_MOST_PROBES][SFX_MOST_PROBE_NAME + 8];

    struct sfx_array state, next;
    struct sfx_halo *halo;
    starpu_data_handle_t *inflows; /* per tile; NULL for one that has none */
    bool inflows_vary;
    starpu_data_handle_t partials;
    struct sfx_tf_stepper stepper;
};

/* keys.c */
extern const struct sfx_key sfx_tf_keys[];

/* configure.c */
int sfx_tf_configure(struct sfx_settings *settings, struct sfx_clock end,
                     struct sfx_solver **solver);
void sfx_tf_decompose(struct sfx_solver *solver, const struct sfx_layout *layout);
/* The sides as a local tile has them. */
void sfx_tf_sides_of(const struct sfx_two_fluid *flow, int tile, enum sfx_tf_side *sides);
/* The time that a core takes over a local tile, for work that is worth so many steps. */
double sfx_tf_cost(const struct sfx_two_fluid *flow, int tile, double steps);

/* given.c */
/* Also sets the stepper's latest rate to that of this rank's cells. */
int sfx_tf_initialise(struct sfx_solver *solver);
/* Collective. Also sets the stepper's inflow rate. */
int sfx_tf_fill_inflows(struct sfx_two_fluid *flow, double time);

/* stepper.c; all are collective. */
int sfx_tf_first_rate(struct sfx_two_fluid *flow);
/* Returns the time at the step's end. */
double sfx_tf_choose_step(struct sfx_two_fluid *flow, double time, double limit, double *dt);
/* Reads the rate of the state at `now`, unless that is done, and fails if that state is lost. */
int sfx_tf_verify(struct sfx_solver *solver, struct sfx_clock now);

/* results.c */
extern const struct sfx_quantity sfx_tf_field_list[SFX_TF_FIELDS];
void sfx_tf_name_results(struct sfx_two_fluid *flow);
void sfx_tf_submit_measure(struct sfx_solver *solver, struct sfx_reduction *totals);
void sfx_tf_submit_snapshot(struct sfx_solver *solver, struct sfx_clock now);
void sfx_tf_series_row(const struct sfx_solver *solver, const struct sfx_history *history,
                       int index, double *row);
int sfx_tf_views(const struct sfx_solver *solver, struct sfx_clock now, struct sfx_view *views);
void sfx_tf_conclude(const struct sfx_solver *solver, const struct sfx_history *history,
                     struct sfx_diagnostics *diagnostics);

#endif
