/* Obstacles that are drawn during a run. Only the mask changes: the particles of a site that turns
 * solid bounce where they are, so mass and momentum stay accounted for. */
#include <math.h>

#include "graphs/lattice_gas/lattice_gas.h"

static bool covers(const struct sfx_stroke *stroke, struct sfx_point point)
{
    double dx = stroke->to[0] - stroke->from[0], dy = stroke->to[1] - stroke->from[1];
    double x = point.x - stroke->from[0], y = point.y - stroke->from[1];
    double along = (x * dx + y * dy) / fmax(dx * dx + dy * dy, 1e-300);
    along = fmin(fmax(along, 0), 1);
    return hypot(x - along * dx, y - along * dy) <= stroke->radius;
}

static bool reaches(const struct sfx_stroke *stroke, int axis, double low, double high)
{
    return low <= fmax(stroke->from[axis], stroke->to[axis]) + stroke->radius &&
           high >= fmin(stroke->from[axis], stroke->to[axis]) - stroke->radius;
}

static uint32_t stroke_word(const struct sfx_lg *gas, const struct sfx_stroke *stroke, int y,
                            int word)
{
    int first = word * SFX_LG_WORD;
    if (!reaches(stroke, 0, first, first + SFX_LG_WORD))
        return 0;
    uint32_t bits = 0;
    for (int bit = 0; bit < SFX_LG_WORD; bit++)
        bits |= (uint32_t)covers(stroke, sfx_lg_point(gas, first + bit, y, 0, 0)) << bit;
    return bits & sfx_lg_sites_before(word, gas->lattice.width);
}

/* Ghosts are drawn like any other word, so the mask needs no exchange. */
static void draw_on_tile(struct sfx_lg *gas, const struct sfx_stroke *stroke, struct sfx_rows rows)
{
    const struct sfx_tile *tile = rows.place;
    for (int row = -tile->ghost_y; row < tile->rows + tile->ghost_y; row++) {
        int y = sfx_wrap(tile->y0 + row, gas->lattice.torus_height);
        double height = sfx_lg_point(gas, 0, y, 0, 0).y;
        if (y >= gas->lattice.height || !reaches(stroke, 1, height, height))
            continue;
        uint32_t *words = (uint32_t *)rows.cells + sfx_tile_index(tile, row, 0, 0);
        for (int i = -tile->ghost_x; i < tile->columns + tile->ghost_x; i++) {
            uint32_t bits = stroke_word(gas, stroke, y, sfx_wrap(tile->x0 + i, gas->lattice.words));
            words[i] = stroke->solid != 0 ? words[i] | bits : words[i] & ~bits;
        }
        if (row >= 0 && row < tile->rows) {
            rows.begin = SFX_MIN(rows.begin, row);
            rows.end = row + 1;
        }
    }
    sfx_lg_picture_solid(gas, rows);
}

/* A checkpoint goes on naming the case's own obstacles. */
static void leave_the_case(struct sfx_lg *gas)
{
    gas->solver.mesh_hash = sfx_array_hash(&gas->solid);
    gas->solver.geometry = NULL;
    gas->obstacles.searched = false;
    sfx_lg_create_picture_mask(gas);
}

void sfx_lg_draw(struct sfx_solver *solver, const struct sfx_stroke *strokes, int count)
{
    struct sfx_lg *gas = (struct sfx_lg *)solver;
    if (solver->geometry)
        leave_the_case(gas);
    void **cells = sfx_array_acquire(&gas->solid, STARPU_RW);
    FOR_EACH_TILE (tile, &solver->tiling) {
        const struct sfx_tile *place = &gas->solid.tiles[tile];
        for (int i = 0; i < count; i++)
            draw_on_tile(gas, &strokes[i],
                         (struct sfx_rows){tile, place, cells[tile], place->rows});
    }
    sfx_array_release(&gas->solid, cells);
}
