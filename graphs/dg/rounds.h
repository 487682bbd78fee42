/* The order of a sweep across groups and ranks. In a round the groups are visited in upwind order,
 * and each passes its outflow on. Where the groups form a cycle, further rounds visit those whose
 * inflow has changed. A rehearsal with a probe in each group settles all that beforehand. */
#ifndef SFX_GRAPHS_DG_ROUNDS_H
#define SFX_GRAPHS_DG_ROUNDS_H

#include <mpi.h>

#include "graphs/dg/implicit.h"
#include "graphs/dg/probe.h"

enum {
    SFX_MOST_ROUNDS = 1024,
    SFX_NOT_SENT = -1 /* in place of a round: the values are still unknown */
};

/* Values that cross a border, before or after a visit. */
struct sfx_crossing {
    int border;
    int round; /* in which they leave their group */
    bool leaves;
};

struct sfx_visit {
    int tile;
    int first_solve, end_solve;       /* in the tile's list */
    int first_crossing, end_crossing; /* those that enter come first */
    int earlier, later;               /* the same tile's neighbouring visits, or -1 */
};

/* This rank's part. */
struct sfx_rounds {
    struct sfx_visit *visits;
    size_t visit_count, visit_capacity;
    struct sfx_crossing *crossings;
    size_t crossing_count, crossing_capacity;
    struct sfx_solve_list *solves; /* by tile */
    int depth;                     /* the groups in the longest chain of a round */
    bool has_cycle;                /* between any groups of any rank */
};

/* Collective over `ranks`, a communicator of them all. `only_inflow` is as for sfx_probe_create. */
int sfx_rounds_rehearse(struct sfx_rounds *rounds, const struct sfx_system *systems,
                        const struct sfx_implicit *problem, bool only_inflow, MPI_Comm ranks);
void sfx_rounds_release(struct sfx_rounds *rounds, const struct sfx_domain *domain);

#endif
