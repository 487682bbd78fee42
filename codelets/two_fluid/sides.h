/* The ghost cells beyond the sides of the domain. */
#ifndef SFX_CODELETS_TWO_FLUID_SIDES_H
#define SFX_CODELETS_TWO_FLUID_SIDES_H

#include "codelets/grid/edges.h"
#include "codelets/two_fluid/cell.h"

/* In the order of the key's choices. */
enum sfx_tf_side {
    SFX_TF_PERIODIC,
    SFX_TF_WALL,
    SFX_TF_SYMMETRY,
    SFX_TF_INFLOW,
    SFX_TF_OUTFLOW,
    SFX_TF_JOINED /* the halo fills a tile's ghosts on this side */
};

SFX_INLINE bool sfx_tf_is_mirror(enum sfx_tf_side side)
{
    return side == SFX_TF_WALL || side == SFX_TF_SYMMETRY;
}

/* A tile's inflows are one table: the cells along each side, ghosts included. */
SFX_INLINE ptrdiff_t sfx_tf_inflow_index(const struct sfx_tile *tile, int side, int position)
{
    int rows = tile->rows + 2 * tile->ghost_y, columns = tile->columns + 2 * tile->ghost_x;
    int first = side < SFX_YMIN ? side * rows + tile->ghost_y
                                : 2 * rows + (side - SFX_YMIN) * columns + tile->ghost_x;
    return (ptrdiff_t)SFX_TF_PLANES * (first + position);
}

SFX_INLINE int sfx_tf_ghost_count(const struct sfx_tile *tile)
{
    return 2 * tile->ghost_y * (tile->columns + 2 * tile->ghost_x) + 2 * tile->ghost_x * tile->rows;
}

/* Where a ghost's value comes from, along one axis. */
struct sfx_tf_origin {
    int index;
    bool mirrored;
    int inflow; /* the side, or -1 */
};

SFX_INLINE struct sfx_tf_origin sfx_tf_origin_of(const enum sfx_tf_side *sides, int axis, int index,
                                                 int count)
{
    struct sfx_tf_origin origin = {index, false, -1};
    int side = 2 * axis + (index >= 0);
    if ((index >= 0 && index < count) || sides[side] == SFX_TF_JOINED)
        return origin;
    origin.mirrored = sfx_tf_is_mirror(sides[side]);
    origin.inflow = sides[side] == SFX_TF_INFLOW ? side : -1;
    if (origin.mirrored)
        index = index < 0 ? -1 - index : 2 * count - 1 - index;
    else if (sides[side] == SFX_TF_PERIODIC)
        index = (index % count + count) % count;
    origin.index = SFX_MIN(SFX_MAX(index, 0), count - 1);
    return origin;
}

/* Fills one of the sfx_tf_ghost_count() ghosts, once the halo has filled its own. None depends on
 * another. */
SFX_INLINE void sfx_tf_fill_ghost(const struct sfx_tile *tile, const enum sfx_tf_side *sides,
                                  const double *inflows, double *state, int ghost)
{
    int width = tile->columns + 2 * tile->ghost_x, in_rows = 2 * tile->ghost_y * width;
    int row, column;
    if (ghost < in_rows) {
        row = ghost / width - tile->ghost_y;
        row += row < 0 ? 0 : tile->rows;
        column = ghost % width - tile->ghost_x;
    } else {
        row = (ghost - in_rows) / (2 * tile->ghost_x);
        column = (ghost - in_rows) % (2 * tile->ghost_x) - tile->ghost_x;
        column += column < 0 ? 0 : tile->columns;
    }
    struct sfx_tf_origin x = sfx_tf_origin_of(sides, 0, column, tile->columns);
    struct sfx_tf_origin y = sfx_tf_origin_of(sides, 1, row, tile->rows);
    if (x.index == column && y.index == row)
        return;
    struct sfx_tf_cell cell =
        y.inflow >= 0   ? sfx_tf_load(inflows + sfx_tf_inflow_index(tile, y.inflow, x.index), 1, 1)
        : x.inflow >= 0 ? sfx_tf_load(inflows + sfx_tf_inflow_index(tile, x.inflow, y.index), 1, 1)
                        : sfx_tf_cell_at(tile, state, y.index, x.index);
    cell.u = x.mirrored ? -cell.u : cell.u;
    cell.v = y.mirrored ? -cell.v : cell.v;
    sfx_tf_store(state + sfx_tile_index(tile, row, 0, column), tile->pitch, cell, 1);
}

#endif
