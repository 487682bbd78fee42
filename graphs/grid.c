#include "graphs/grid.h"

#include <stdlib.h>

double sfx_grid_centre(const struct sfx_grid *grid, int axis, int index)
{
    return 0.5 * (grid->edges[axis][index] + grid->edges[axis][index + 1]);
}

static double extent(const struct sfx_grid *grid, int axis, int first, int end)
{
    return grid->edges[axis][end] - grid->edges[axis][first];
}

struct sfx_point sfx_grid_point(const struct sfx_grid *grid, int i, int j, double *volume)
{
    *volume = extent(grid, 0, i, i + 1) * extent(grid, 1, j, j + 1);
    return (struct sfx_point){
        .x = sfx_grid_centre(grid, 0, i),
        .y = sfx_grid_centre(grid, 1, j),
        .h = sfx_grid_centre(grid, 1, j),
        .lx = extent(grid, 0, 0, grid->cells[0]),
        .ly = extent(grid, 1, 0, grid->cells[1]),
    };
}

void sfx_grid_release(struct sfx_grid *grid)
{
    for (int axis = 0; axis < SFX_COUNT(grid->edges); axis++)
        free(grid->edges[axis]);
    sfx_array_destroy(&grid->snapshot);
    sfx_mask_release(&grid->solid);
}
