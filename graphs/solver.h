/* What the driver knows of a solver. The time loop never asks which one it runs. */
#ifndef SFX_GRAPHS_SOLVER_H
#define SFX_GRAPHS_SOLVER_H

#include "base/clock.h"
#include "base/quantity.h"
#include "base/settings.h"
#include "graphs/grid.h"
#include "graphs/runtime/layout.h"
#include "graphs/runtime/reduction.h"
#include "meshes/space.h"

/* A picture of a field, or of the speed of two. */
struct sfx_view {
    const char *name, *title, *label;
    int field;
    int second_field; /* -1, or the velocity up the picture, to draw streamlines with */
    bool diverging;
    bool zero_is_empty; /* a zero marks a cell without fluid */
    struct sfx_cut cut;
};

/* Part of what a checkpoint holds. */
struct sfx_state_array {
    const char *name;
    struct sfx_array *array;
    bool is_average; /* outside the state hash, and may be absent from the checkpoint */
    bool holds_bits; /* else floats or doubles */
};

struct sfx_state_number {
    const char *name;
    double *value;
};

/* Records of the totals that a solver reduces: step, time, then the totals. */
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

/* Room for one more record, which it returns. */
double *sfx_history_add(struct sfx_history *history);
/* The caller frees its values. */
struct sfx_history sfx_history_copy(const struct sfx_history *history);

/* An obstacle drawn by hand: all within `radius` of a segment. Lengths are the solver's. */
struct sfx_stroke {
    double from[2], to[2], radius;
    double solid; /* 1 draws, 0 erases */
};

enum {
    SFX_STROKE_WIDTH = sizeof(struct sfx_stroke) / sizeof(double)
};

/* The first member of each solver's own struct. */
struct sfx_solver {
    const struct sfx_solver_type *type;

    /* Set by configure. */
    char description[256];
    const char *warning; /* or NULL */
    double unknowns;
    double core_seconds; /* roughly, for one core to run the whole case */
    bool cpu_only;       /* its codelets have no CUDA */
    struct sfx_unit time, length;
    struct sfx_grid grid;          /* of a solver on a grid */
    const struct sfx_space *space; /* of one on macrocells; else NULL */
    uint64_t mesh_hash;            /* of a mesh from a file, to tell a checkpoint of another */
    const struct sfx_quantity *fields, *series, *profiles;
    int field_count, series_count, profile_count;
    int sums, maxima;      /* how many totals of each kind the series is made from */
    int profile_sums;      /* and the profiles; 0 for a solver that has none */
    struct sfx_site *site; /* its maps and probes (graphs/site.h); NULL for none */

    /* Set by decompose. */
    struct sfx_tiling tiling;
    double bytes; /* of this rank's data, without the snapshot */
    /* Doubles: a plane per field, and on a grid per level. Only its shape is set here, and it takes
     * no memory until it is first used. */
    struct sfx_array snapshot;

    /* Set by allocate. */
    struct sfx_state_array arrays[40];
    struct sfx_state_number numbers[24];
    int array_count, number_count;
    struct sfx_array *geometry; /* what came from files, to tell a checkpoint of another; or NULL */

    /* All that were drawn, in order. A checkpoint holds them, and `start` draws them again. */
    struct sfx_history strokes;
};

/* Every function is called on all ranks, in this order. */
struct sfx_solver_type {
    struct sfx_schema schema;

    /* Checks the case and reads its files. Sets *solver even on failure, for `destroy`. It may
     * give the solver another type with the same schema. */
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
    /* Optional. Refuses a state that has diverged, before a checkpoint or the final output would
     * hold it. It fails on all ranks or on none. */
    int (*verify)(struct sfx_solver *solver, struct sfx_clock now);
    /* Optional. Refuses a record of the series that shows a diverged state; it comes some records
     * late, but costs no wait. */
    int (*judge)(const struct sfx_solver *solver, const double *record);
    /* These two submit the tasks that write the reduction's parts. */
    void (*submit_measure)(struct sfx_solver *solver, struct sfx_reduction *totals);
    void (*submit_profiles)(struct sfx_solver *solver, struct sfx_reduction *totals);
    void (*submit_snapshot)(struct sfx_solver *solver, struct sfx_clock now);
    /* Optional. Adds obstacles or erases them, between two rounds. */
    void (*draw)(struct sfx_solver *solver, const struct sfx_stroke *strokes, int count);

    /* These four only read the solver, and may run on another thread. */
    void (*series_row)(const struct sfx_solver *solver, const struct sfx_history *history,
                       int index, double *row);
    /* Every profile's value at one level, or on the face below it. At the level above the last,
     * only those on faces are used. */
    void (*profile_row)(const struct sfx_solver *solver, const double *totals, int level,
                        double *row);
    /* Also called before `allocate`, for the names. */
    int (*views)(const struct sfx_solver *solver, struct sfx_clock now, struct sfx_view *views);
    void (*conclude)(const struct sfx_solver *solver, const struct sfx_history *history,
                     struct sfx_diagnostics *diagnostics);

    void (*destroy)(struct sfx_solver *solver);
};

enum {
    SFX_MOST_VIEWS = 8
};

/* Collective. A `verify` for a solver that can judge: it measures into `totals`, and waits. */
int sfx_judge_now(struct sfx_solver *solver, struct sfx_reduction *totals, struct sfx_clock now);

extern const struct sfx_solver_type *const sfx_solver_types[];
extern const int sfx_solver_type_count;

#endif
