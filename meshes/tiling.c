#include "meshes/tiling.h"

#include <math.h>
#include <stdint.h>

#include "base/portable.h"
#include "meshes/groups.h"

static int most_tiles(const struct sfx_tiling_axis *axis)
{
    int units_per_tile = SFX_MAX(SFX_CEIL_DIV(axis->least, axis->unit), 1);
    return SFX_MAX(axis->cells / axis->unit / units_per_tile, 1);
}

/* The work of the widest tile along one axis, relative to an even share without cuts. */
static double relative_work(const struct sfx_tiling_axis *axis, int tiles)
{
    double share = (double)axis->cells / tiles;
    int units = SFX_CEIL_DIV(axis->cells / axis->unit, tiles);
    double widest = fmax(share, units * axis->unit);
    double too_wide = axis->most > 0 && share > axis->most ? 0.3 * log2(share / axis->most) : 0;
    return (widest + axis->cut_cost) / share + too_wide;
}

static bool cut_exactly(struct sfx_tiling *tiling, int count)
{
    struct sfx_tiling_axis *x = &tiling->axis[0];
    struct sfx_tiling_axis *y = &tiling->axis[1];
    double best = INFINITY;
    for (int columns = 1; columns <= SFX_MIN(count, most_tiles(x)); columns++) {
        int rows = count / columns;
        if (columns * rows != count || rows > most_tiles(y))
            continue;
        double work = relative_work(x, columns) * relative_work(y, rows);
        if (work < best) {
            best = work;
            x->tiles = columns;
            y->tiles = rows;
        }
    }
    return best < INFINITY;
}

static int first_tile(const struct sfx_tiling *tiling, int rank)
{
    return (int)SFX_CEIL_DIV((int64_t)rank * tiling->count, tiling->ranks);
}

static void deal_out(struct sfx_tiling *tiling, int rank, int ranks)
{
    tiling->ranks = ranks;
    tiling->first = first_tile(tiling, rank);
    tiling->local = first_tile(tiling, rank + 1) - tiling->first;
}

void sfx_tiling_cut(struct sfx_tiling *tiling, int count, int rank, int ranks)
{
    int64_t most = (int64_t)most_tiles(&tiling->axis[0]) * most_tiles(&tiling->axis[1]);
    tiling->count = (int)SFX_MIN(count, most);
    while (!cut_exactly(tiling, tiling->count))
        tiling->count--;
    deal_out(tiling, rank, ranks);
}

void sfx_tiling_of_groups(struct sfx_tiling *tiling, const struct sfx_groups *groups, int rank,
                          int ranks)
{
    *tiling = (struct sfx_tiling){.count = groups->count, .groups = groups};
    deal_out(tiling, rank, ranks);
}

int sfx_tiling_start(const struct sfx_tiling_axis *axis, int index)
{
    if (index == axis->tiles)
        return axis->cells;
    return (int)((int64_t)(axis->cells / axis->unit) * index / axis->tiles) * axis->unit;
}

int sfx_tiling_owner(const struct sfx_tiling *tiling, int tile)
{
    return (int)((int64_t)tile * tiling->ranks / tiling->count);
}

static int step_along(const struct sfx_tiling_axis *axis, int index, int step)
{
    index += step;
    if (index >= 0 && index < axis->tiles)
        return index;
    return axis->periodic ? (index + axis->tiles) % axis->tiles : -1;
}

int sfx_tiling_neighbour(const struct sfx_tiling *tiling, int tile, int dx, int dy)
{
    int columns = tiling->axis[0].tiles;
    int column = step_along(&tiling->axis[0], tile % columns, dx);
    int row = step_along(&tiling->axis[1], tile / columns, dy);
    return column < 0 || row < 0 ? -1 : row * columns + column;
}
