/* The grid on which a solver of the tiled family presents its fields: a plane, or levels that
 * follow a terrain. */
#ifndef SFX_GRAPHS_GRID_H
#define SFX_GRAPHS_GRID_H

#include "base/formula.h"
#include "graphs/runtime/array.h"
#include "meshes/image.h"
#include "meshes/terrain.h"

struct sfx_grid {
    int cells[3]; /* a plane has one level */
    /* One more than cells. Along z, the true heights over the lowest ground; NULL for a plane. */
    double *edges[3];
    const struct sfx_terrain *terrain; /* NULL for a plane */
    /* The obstacles in this rank's tiles, for pictures; no bits if the case has none. */
    struct sfx_mask solid;
};

/* The cells of one level, or those of one row on all levels. */
struct sfx_cut {
    bool vertical;
    int index;
};

/* Makes it the grid of a terrain, which must outlive it. */
void sfx_grid_follow(struct sfx_grid *grid, const struct sfx_terrain *terrain);

static inline int sfx_grid_axes(const struct sfx_grid *grid)
{
    return grid->terrain ? 3 : 2;
}

static inline bool sfx_grid_has_relief(const struct sfx_grid *grid)
{
    return grid->terrain && grid->terrain->heights;
}

/* A row of one field and level, in the memory of one tile of the snapshot. */
static inline const double *sfx_grid_line(const struct sfx_grid *grid, const struct sfx_tile *place,
                                          const void *cells, int field, int row, int level)
{
    return (const double *)cells + sfx_tile_index(place, row, field * grid->cells[2] + level, 0);
}

double sfx_grid_centre(const struct sfx_grid *grid, int axis, int index);
/* The centre of a cell, as formulas see it. */
struct sfx_point sfx_grid_point(const struct sfx_grid *grid, int i, int j, int k, double *volume);

void sfx_grid_release(struct sfx_grid *grid);

#endif
