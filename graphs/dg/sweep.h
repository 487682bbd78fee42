/* Implicit solves by upwind sweeps, with no global matrix. */
#ifndef SFX_GRAPHS_DG_SWEEP_H
#define SFX_GRAPHS_DG_SWEEP_H

#include "graphs/dg/implicit.h"
#include "graphs/dg/schedule.h"

enum {
    SFX_MESSAGE_SETS = 2 /* used in turn, so that a group may run ahead of the next */
};

struct sfx_sweep {
    struct sfx_implicit problem;
    struct sfx_rounds rounds;
    struct sfx_level_range *ranges; /* by visit */
    struct sfx_sweep_tile {
        starpu_data_handle_t program, blocks, work;
        struct sfx_sweep_layout layout;
        struct sfx_work_layout work_layout;
        int widest, usual_nodes, work_arrays;
        double solve_seconds; /* of one cell, on a core */
    } * tiles;
    struct sfx_sweep_message {
        starpu_data_handle_t handles[SFX_MESSAGE_SETS];
        int64_t tag;
        int rank;      /* at the other end; -1 if that is this one */
        bool is_alias; /* the handles belong to the sender's message */
    } * messages;      /* by crossing */
    int solves_per_task, next_set;
    double repeats; /* solves per cell, over all ranks; 1 without cycles */
    /* NULL, or the sweep that carries a change of the inflow in, as far as it matters.
     * It borrows the blocks, and its update must be one that corrects. */
    struct sfx_sweep *correction;
};

/* Collective. Factorises the cells and plans the tasks, for problems on one domain. Even on failure
 * the caller destroys the sweeps that it set. */
int sfx_sweeps_create(const struct sfx_implicit *problems, int count, struct sfx_sweep **sweeps);
/* Accepts NULL. */
void sfx_sweep_destroy(struct sfx_sweep *sweep);

/* Roughly what this rank would hold for a sweep. */
double sfx_sweep_bytes(const struct sfx_domain *domain, const struct sfx_flow *flow, int components,
                       bool one_by_one);

/* Each sweep has its own solves, which differ only in their arrays and given values. A GPU that
 * holds the whole mesh runs them together. */
void sfx_sweeps_submit(struct sfx_sweep *const *sweeps, const struct sfx_implicit_solves *solves,
                       int count);

#endif
