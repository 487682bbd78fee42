/* The grid on which a solver of the tiled family presents its fields. */
#ifndef SFX_GRAPHS_GRID_H
#define SFX_GRAPHS_GRID_H

#include "base/formula.h"
#include "base/quantity.h"
#include "graphs/runtime/array.h"
#include "meshes/image.h"

struct sfx_grid {
    int cells[2];
    double *edges[2]; /* one more than cells */
    struct sfx_unit length;
    /* Doubles, a plane per field. It takes no memory until it is first used. */
    struct sfx_array snapshot;
    /* The obstacles in this rank's tiles, for pictures; no bits if the case has none. */
    struct sfx_mask solid;
};

double sfx_grid_centre(const struct sfx_grid *grid, int axis, int index);
/* The centre of a cell, as formulas see it. */
struct sfx_point sfx_grid_point(const struct sfx_grid *grid, int i, int j, double *volume);

void sfx_grid_release(struct sfx_grid *grid);

#endif
