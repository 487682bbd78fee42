/* How one tile of a tiled array lies in memory: rows of planes of columns, with ghost cells. */
#ifndef SFX_CODELETS_GRID_TILE_H
#define SFX_CODELETS_GRID_TILE_H

#include <stddef.h>

#include "base/portable.h"

struct sfx_tile {
    int x0, y0;        /* the global position of the first own cell */
    int columns, rows; /* own cells */
    int planes;
    int ghost_x, ghost_y; /* on each side */
    int lead;             /* items before the first own column, at least the ghosts */
    int pitch;            /* items from one plane of a row to the next */
    int item_size;        /* bytes, a multiple of 4 */
};

/* Rows and columns count from the first own cell, so ghosts have negative ones. */
SFX_INLINE ptrdiff_t sfx_tile_index(const struct sfx_tile *tile, int row, int plane, int column)
{
    return ((ptrdiff_t)(row + tile->ghost_y) * tile->planes + plane) * tile->pitch + column +
           tile->lead;
}

SFX_INLINE size_t sfx_tile_bytes(const struct sfx_tile *tile)
{
    size_t lines = (size_t)(tile->rows + 2 * tile->ghost_y) * tile->planes;
    return (lines * tile->pitch + tile->lead - tile->ghost_x) * tile->item_size;
}

#endif
