/* The cells of a grid, one by one. */
#include "src/output/grid/grid.h"

static int walk_line(const struct sfx_walk *walk, int tile, int row, int level)
{
    const struct sfx_grid *grid = &walk->solver->grid;
    const struct sfx_tile *place = &walk->solver->snapshot.tiles[tile];
    const double *values =
        walk->cells ? sfx_grid_line(grid, place, walk->cells[tile], walk->field, row, level) : NULL;
    for (int column = 0; column < place->columns; column++) {
        struct sfx_sample sample = {.value = values ? values[column] : 0};
        sample.point =
            sfx_grid_point(grid, place->x0 + column, place->y0 + row, level, &sample.volume);
        SFX_TRY(walk->visit(walk->context, &sample));
    }
    return SFX_OK;
}

/* The parts share the lines of all tiles. */
int sfx_grid_walk(const struct sfx_walk *walk)
{
    const struct sfx_array *snapshot = &walk->solver->snapshot;
    int levels = walk->solver->grid.cells[2];
    int64_t lines = 0, before = 0;
    FOR_EACH_TILE (tile, snapshot->tiling)
        lines += (int64_t)snapshot->tiles[tile].rows * levels;
    FOR_EACH_TILE (tile, snapshot->tiling) {
        for (int line = 0; line < snapshot->tiles[tile].rows * levels; line++, before++) {
            if (sfx_walk_takes(walk, before, lines))
                SFX_TRY(walk_line(walk, tile, line / levels, line % levels));
        }
    }
    return SFX_OK;
}
