/* Finds which cells of a group to solve, and in what order, by trying it.
 *
 * Without cycles each cell is solved once, after those upwind of it. On a cycle some inflow is not
 * known yet, and is taken as zero. The equations are linear and the same in every step, so the
 * error of that can be followed beforehand: the probe starts every cell with an error of order one,
 * and solves again whichever cell that would still change. The errors mostly die within a few cells
 * of where a cycle was cut, so few cells are repeated, and no step needs a test of convergence. */
#ifndef SFX_GRAPHS_DG_PROBE_H
#define SFX_GRAPHS_DG_PROBE_H

#include "graphs/dg/implicit.h"
#include "graphs/dg/system.h"

/* Relative to the solution: what a further solve may still change. */
#define SFX_CYCLE_TOLERANCE 1e-14

/* The cells, in the order of their solves. */
struct sfx_solve_list {
    int *cells;
    size_t count, capacity;
};

struct sfx_probe;

/* Adds to `solves` at each visit. With `only_inflow` the errors start on the boundary alone, so the
 * solves are those that its values reach. */
struct sfx_probe *sfx_probe_create(const struct sfx_implicit *problem,
                                   const struct sfx_system *system, struct sfx_solve_list *solves,
                                   bool only_inflow);
void sfx_probe_destroy(struct sfx_probe *probe);

/* Whether anything flows in across a border. */
bool sfx_probe_needs(const struct sfx_probe *probe, int border);
/* Takes the errors on the other side of a border. Until then they are of order one. */
void sfx_probe_import(struct sfx_probe *probe, int border, const double *errors);
/* Solves until nothing changes. False if that takes unreasonably many solves. */
bool sfx_probe_visit(struct sfx_probe *probe);
/* The errors on the group's own side of a border. */
void sfx_probe_export(const struct sfx_probe *probe, int border, double *errors);

#endif
