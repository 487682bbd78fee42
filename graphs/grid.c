#include "graphs/grid.h"

#include <stdlib.h>

#include "base/memory.h"

void sfx_grid_follow(struct sfx_grid *grid, const struct sfx_terrain *terrain)
{
    grid->terrain = terrain;
    for (int axis = 0; axis < SFX_COUNT(grid->edges); axis++) {
        int cells = terrain->cells[axis];
        grid->cells[axis] = cells;
        grid->edges[axis] = sfx_alloc(cells + 1, sizeof(double));
        for (int i = 0; i <= cells; i++)
            grid->edges[axis][i] =
                axis < 2 ? terrain->size[axis] * i / cells : terrain->lowest + terrain->faces[i];
    }
}

double sfx_grid_centre(const struct sfx_grid *grid, int axis, int index)
{
    return 0.5 * (grid->edges[axis][index] + grid->edges[axis][index + 1]);
}

static double extent(const struct sfx_grid *grid, int axis, int first, int end)
{
    return grid->edges[axis][end] - grid->edges[axis][first];
}

struct sfx_point sfx_grid_point(const struct sfx_grid *grid, int i, int j, int k, double *volume)
{
    *volume = extent(grid, 0, i, i + 1) * extent(grid, 1, j, j + 1);
    struct sfx_point point = {
        .x = sfx_grid_centre(grid, 0, i),
        .y = sfx_grid_centre(grid, 1, j),
        .h = sfx_grid_centre(grid, 1, j),
        .lx = extent(grid, 0, 0, grid->cells[0]),
        .ly = extent(grid, 1, 0, grid->cells[1]),
    };
    const struct sfx_terrain *terrain = grid->terrain;
    if (terrain) {
        double ground = sfx_terrain_height(terrain, i, j);
        double stretch = 1 - ground / terrain->size[2];
        point.h = stretch * sfx_terrain_centre(terrain, k);
        point.z = terrain->lowest + ground + point.h;
        point.lz = terrain->size[2];
        *volume *= stretch * extent(grid, 2, k, k + 1);
    }
    return point;
}

void sfx_grid_release(struct sfx_grid *grid)
{
    for (int axis = 0; axis < SFX_COUNT(grid->edges); axis++)
        free(grid->edges[axis]);
    sfx_mask_release(&grid->solid);
}
