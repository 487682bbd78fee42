/* How the solves of one group depend on each other. A solve is a place in the group's list; it
 * reads the latest earlier solve of each cell upwind of its own. */
#ifndef SFX_GRAPHS_DG_SOLVES_H
#define SFX_GRAPHS_DG_SOLVES_H

#include "graphs/dg/probe.h"

struct sfx_solves {
    const struct sfx_system *system;
    const int *cells; /* by solve */
    int count;
    int *first, *of_cell; /* the solves of cell c are of_cell[first[c]] and on, rising */
    /* Each solve has an edge from all that it reads, and from the one before of its own cell. */
    struct sfx_graph inputs, readers;
    int *rank; /* by cell: macrocell after macrocell, and within each along the flow */
};

void sfx_solves_analyse(struct sfx_solves *solves, const struct sfx_system *system,
                        const struct sfx_solve_list *list);
void sfx_solves_release(struct sfx_solves *solves);

/* The latest solve of a cell before the solve `limit`, or -1. */
int sfx_solve_before(const struct sfx_solves *solves, int cell, int limit);

static inline bool sfx_solve_is_last(const struct sfx_solves *solves, int solve)
{
    return solves->of_cell[solves->first[solves->cells[solve] + 1] - 1] == solve;
}

#endif
