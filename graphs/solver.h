/* What the driver knows of a solver. The time loop never asks which one it runs. */
#ifndef SFX_GRAPHS_SOLVER_H
#define SFX_GRAPHS_SOLVER_H

#include "base/clock.h"
#include "base/quantity.h"
#include "base/settings.h"
#include "graphs/grid.h"
#include "graphs/runtime/layout.h"
#include "graphs/runtime/reduction.h"

/* A picture of a field, or of the speed of two. */
struct sfx_view {
    const char *name, *title, *label;
    int field;
    int second_field; /* -1, or the velocity along y to draw streamlines with */
    bool diverging;
    bool zero_is_empty; /* a zero marks a cell without fluid */
};

/* Part of what a checkpoint holds. */
struct sfx_state_array {
    const char *name;
    struct sfx_array *array;
    bool is_average; /* outside the state hash, and may be absent from the checkpoint */
};

struct sfx_state_number {
    const char *name;
    double *value;
};

/* Records of the totals that `submit_measure` reduces: step, time, then the totals. */
struct sfx_history {
    int width, count;
    double *values;
};

enum {
    SFX_RECORD_STEP,
    SFX_RECORD_TIME,
    SFX_RECORD_TOTALS
};

static inline double *sfx_record(const struct sfx_history *history, int index)
{
    return history->values + (size_t)index * history->width;
}

/* The first member of each solver's own struct. */
struct sfx_solver {
    const struct sfx_solver_type *type;

    /* Set by configure. */
    char description[256];
    const char *warning; /* or NULL */
    double unknowns;
    double core_seconds; /* roughly, for one core to run the whole case */
    struct sfx_unit time;
    struct sfx_grid grid;
    const struct sfx_quantity *fields, *series;
    int field_count, series_count;
    int sums, maxima; /* how many totals of each kind */

    /* Set by decompose. */
    struct sfx_tiling tiling;
    double bytes; /* of this rank's data, without the snapshot */

    /* Set by allocate. */
    struct sfx_state_array arrays[8];
    struct sfx_state_number numbers[16];
    int array_count, number_count;
    struct sfx_array *geometry; /* what came from files, to tell a checkpoint of another; or NULL */
};

/* Every function is called on all ranks, in this order. */
struct sfx_solver_type {
    struct sfx_schema schema;

    /* Checks the case and reads its files. Sets *solver even on failure, for `destroy`. */
    int (*configure)(struct sfx_settings *settings, struct sfx_clock end,
                     struct sfx_solver **solver);
    void (*decompose)(struct sfx_solver *solver, const struct sfx_layout *layout);

    /* From here on the runtime is running. */
    int (*allocate)(struct sfx_solver *solver);
    /* Not called where a checkpoint supplies the arrays and numbers. */
    int (*initialise)(struct sfx_solver *solver);
    /* `totals` are those at the checkpoint, or NULL. */
    int (*start)(struct sfx_solver *solver, struct sfx_clock now, const double *totals);

    /* Submits one round of tasks, which goes no further than `limit`, and moves the clock. It
     * fails on all ranks or on none. */
    int (*submit_steps)(struct sfx_solver *solver, struct sfx_clock *now, struct sfx_clock limit);
    /* Submits the tasks that write the reduction's parts. */
    void (*submit_measure)(struct sfx_solver *solver, struct sfx_reduction *totals);
    void (*submit_snapshot)(struct sfx_solver *solver, struct sfx_clock now);

    /* These three only read the solver, and may run on another thread. */
    void (*series_row)(const struct sfx_solver *solver, const struct sfx_history *history,
                       int index, double *row);
    int (*views)(const struct sfx_solver *solver, struct sfx_clock now, struct sfx_view *views);
    void (*conclude)(const struct sfx_solver *solver, const struct sfx_history *history,
                     struct sfx_diagnostics *diagnostics);

    void (*destroy)(struct sfx_solver *solver);
};

enum {
    SFX_MOST_VIEWS = 8
};

extern const struct sfx_solver_type *const sfx_solver_types[];
extern const int sfx_solver_type_count;

#endif
