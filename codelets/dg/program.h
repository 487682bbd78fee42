/* A sweep through one group of macrocells, as a list of levels that any device can run. The members
 * of a level are independent.
 *
 * A subcell's implicit equation is y = B (f + tau s + sum over axes a of g_a y_a). The vector y_a
 * is its upwind neighbour's solution, shifted so that the nodes of their common face meet; g_a is
 * zero at all but the inflow nodes. Solutions stay in slots of a small work array while they are
 * needed. Where a shift will not do, rows first gather the inflow into a slot of its own. */
#ifndef SFX_CODELETS_DG_PROGRAM_H
#define SFX_CODELETS_DG_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>

#include "base/portable.h"

enum {
    SFX_SWEEP_LINE = 8,         /* doubles; slots and blocks start on multiples of it */
    SFX_SWEEP_PADDING = 64,     /* cells that follow the last, for prefetching */
    SFX_SWEEP_ROW_PADDING = 128 /* the same for rows */
};

struct __attribute__((aligned(8))) sfx_sweep_cell {
    /* Its first node in the group. On a cycle a cell is solved several times, and all but the last
     * hold the complement of that number: they leave f as it is. */
    int node;
    unsigned block; /* in lines: the columns g_a, then those of B */
    int slot, upwind[3];
};

/* work[to] = work[from], or if there is a count, the sum of so many terms from `from` on. The
 * complement of a place on the boundary stands for inflow[~from] or outflow[~to]. Only in a core's
 * program, a negative count copies so many values in a row. */
struct sfx_sweep_row {
    int to, from, count;
};

struct sfx_sweep_term {
    double weight;
    int from;
};

/* Cells of one size, or rows if `nodes` is 0. */
struct sfx_sweep_level {
    int first, count;
    int nodes, pitch; /* the pitch is that of a block's columns */
};

/* Where the lists lie in a program's buffer, in bytes. The terms come first. */
struct sfx_sweep_layout {
    size_t levels, cells, rows;
};

/* What a solve does with d = y - f. A Runge-Kutta scheme keeps a second array k:
 * k = f + keep d if it saves, and then f = (k if it restores, else f) + step d. One that corrects
 * an earlier solve leaves f out of the equation and of d. */
struct sfx_sweep_update {
    double step, keep;
    bool saves, restores, corrects;
};

/* All that one solve of one component touches. */
struct sfx_sweep_pass {
    const struct sfx_sweep_level *levels;
    const struct sfx_sweep_cell *cells;
    const struct sfx_sweep_row *rows;
    const struct sfx_sweep_term *terms;
    const double *blocks;
    const double *source, *inflow; /* NULL for zeros */
    double *f, *k, *work, *outflow;
    double tau;
    struct sfx_sweep_update update;
    int level_count, dimension;
};

SFX_INLINE int sfx_sweep_node(const struct sfx_sweep_cell *cell)
{
    return cell->node < 0 ? ~cell->node : cell->node;
}

SFX_INLINE const double *sfx_sweep_block(const double *blocks, unsigned block)
{
    return blocks + (size_t)block * SFX_SWEEP_LINE;
}

/* Those of a row that copies. NULL stands for zeros. */
SFX_INLINE const double *sfx_sweep_origin(const struct sfx_sweep_pass *pass,
                                          struct sfx_sweep_row row)
{
    return row.from >= 0 ? pass->work + row.from : pass->inflow ? pass->inflow + ~row.from : NULL;
}

SFX_INLINE double *sfx_sweep_target(const struct sfx_sweep_pass *pass, struct sfx_sweep_row row)
{
    return row.to >= 0 ? pass->work + row.to : pass->outflow + ~row.to;
}

SFX_INLINE void sfx_sweep_gather(const struct sfx_sweep_pass *pass, struct sfx_sweep_row row)
{
    const double *origin = row.count == 0 ? sfx_sweep_origin(pass, row) : NULL;
    double value = origin ? *origin : 0;
    for (int i = row.from; i < row.from + row.count; i++)
        value += pass->terms[i].weight * pass->work[pass->terms[i].from];
    *sfx_sweep_target(pass, row) = value;
}

/* The arithmetic of a node, for numbers and for vectors of them. `LOAD` and `STORE` take an
 * address; i is the node's place in its cell. */

#define SFX_LOAD_NUMBER(from) (*(from))
#define SFX_STORE_NUMBER(to, value) (*(to) = (value))

/* What the cell itself adds to the right-hand side. `given` counts only if there is a source. */
#define SFX_SWEEP_OWN_PART(value, pass, old, given)                                                \
    do {                                                                                           \
        (value) = (old);                                                                           \
        if ((pass)->update.corrects)                                                               \
            (value) *= 0;                                                                          \
        if ((pass)->source)                                                                        \
            (value) += (pass)->tau * (given);                                                      \
    } while (0)

#define SFX_SWEEP_RIGHT_SIDE(value, pass, cell, i, dimension, pitch, LOAD)                         \
    do {                                                                                           \
        SFX_SWEEP_OWN_PART(value, pass, LOAD((pass)->f + sfx_sweep_node(cell) + (i)),              \
                           LOAD((pass)->source + sfx_sweep_node(cell) + (i)));                     \
        const double *g = sfx_sweep_block((pass)->blocks, (cell)->block) + (i);                    \
        SFX_UNROLL                                                                                 \
        for (int axis = 0; axis < 3 && axis < (dimension); axis++, g += (pitch))                   \
            (value) += LOAD(g) * LOAD((pass)->work + (cell)->upwind[axis] + (i));                  \
    } while (0)

#define SFX_SWEEP_REPLACE(present, y, pass, at, LOAD, STORE)                                       \
    do {                                                                                           \
        __typeof__(y) old = (present), change = (pass)->update.corrects ? (y) : (y)-old;           \
        if ((pass)->update.saves)                                                                  \
            STORE((pass)->k + (at), old + (pass)->update.keep * change);                           \
        if ((pass)->update.restores)                                                               \
            old = LOAD((pass)->k + (at));                                                          \
        STORE((pass)->f + (at), old + (pass)->update.step * change);                               \
    } while (0)

#define SFX_SWEEP_UPDATE(y, pass, at, LOAD, STORE)                                                 \
    SFX_SWEEP_REPLACE(LOAD((pass)->f + (at)), y, pass, at, LOAD, STORE)

#endif
