/* A pixel is the mean of a few evenly spaced cells, so that a frame's cost does not grow with the
 * grid. A vertical cut is resampled to true height. */
#include <math.h>

#include "src/frame/lens.h"
#include "src/output/grid/grid.h"

enum {
    MOST_COLUMNS = 720,
    MOST_ROWS = 480,
    RESAMPLED_ROWS = 240,
    MOST_SAMPLES = 3 /* of a pixel, along an axis */
};

/* Every `gap`-th cell is a sample, and `samples` in a row make a pixel. */
struct thinning {
    int gap, samples, all_samples;
};

/* The samples of one pixel that lie in one tile, along an axis. */
struct share {
    int first, count; /* the first is a cell of the tile */
    float scale;
};

static const struct sfx_grid *grid_of(const struct sfx_lens *lens)
{
    return &lens->slice.target->solver->grid;
}

static struct thinning thin_axis(struct sfx_lens *lens, int axis, int most_pixels)
{
    const struct sfx_grid *grid = grid_of(lens);
    int stride = SFX_CEIL_DIV(grid->cells[axis], most_pixels);
    struct thinning thinning = {.gap = SFX_CEIL_DIV(stride, MOST_SAMPLES)};
    thinning.samples = SFX_CEIL_DIV(stride, thinning.gap);
    thinning.all_samples = SFX_CEIL_DIV(grid->cells[axis], thinning.gap);
    double pitch = (grid->edges[axis][1] - grid->edges[axis][0]) * thinning.gap * thinning.samples;
    lens->pixels[axis] = SFX_CEIL_DIV(thinning.all_samples, thinning.samples);
    lens->low[axis] = grid->edges[axis][0];
    lens->high[axis] = lens->low[axis] + lens->pixels[axis] * pitch;
    return thinning;
}

static struct share share_of(struct thinning thinning, int pixel, int tile_start, int tile_cells)
{
    int begin = pixel * thinning.samples;
    int end = SFX_MIN(begin + thinning.samples, thinning.all_samples);
    int first = SFX_MAX(begin, SFX_CEIL_DIV(tile_start, thinning.gap));
    int last = SFX_MIN(end, SFX_CEIL_DIV(tile_start + tile_cells, thinning.gap));
    return (struct share){first * thinning.gap - tile_start, last - first,
                          1.0F / (float)(end - begin)};
}

static void add_level(const struct sfx_lens *lens, const struct thinning thinning[2],
                      const struct sfx_tile *place, struct sfx_stencils *stencils)
{
    for (int j = 0; j < lens->pixels[1]; j++) {
        struct share y = share_of(thinning[1], j, place->y0, place->rows);
        for (int i = 0; i < lens->pixels[0] && y.count > 0; i++) {
            struct share x = share_of(thinning[0], i, place->x0, place->columns);
            struct sfx_stencil stencil = {
                .first = sfx_tile_index(place, y.first, lens->slice.cut.index, x.first),
                .strides = {thinning[0].gap, thinning[1].gap * place->planes * place->pitch},
                .counts = {x.count, y.count, 1},
                .scale = x.scale * y.scale,
            };
            if (x.count > 0)
                sfx_stencils_add(stencils, j * lens->pixels[0] + i, stencil);
        }
    }
}

/* Linear between the centres of the levels, and constant beyond the outermost. */
static void add_column(const struct sfx_lens *lens, int column, double ground,
                       struct sfx_stencil stencil, struct sfx_stencils *stencils)
{
    const struct sfx_terrain *terrain = grid_of(lens)->terrain;
    int64_t lowest = stencil.first;
    int k = 0;
    for (int row = 0; row < lens->pixels[1]; row++) {
        double above_ground = (row + 0.5) / lens->pixels[1] * terrain->size[2] - ground;
        if (above_ground < 0)
            continue;
        double level = above_ground / (1 - ground / terrain->size[2]);
        while (k + 2 < terrain->cells[2] && sfx_terrain_centre(terrain, k + 1) < level)
            k++;
        double below = sfx_terrain_centre(terrain, k);
        double upper = (level - below) / (sfx_terrain_centre(terrain, k + 1) - below);
        upper = fmin(fmax(upper, 0), 1);
        stencil.first = lowest + (int64_t)k * stencil.strides[1];
        stencil.weights[1] = sfx_stencils_add_weights(stencils, (double[]){1 - upper, upper}, 2);
        sfx_stencils_add(stencils, row * lens->pixels[0] + column, stencil);
    }
}

static void add_section(const struct sfx_lens *lens, struct thinning thinning,
                        const struct sfx_tile *place, struct sfx_stencils *stencils)
{
    int row = lens->slice.cut.index;
    if (row < place->y0 || row >= place->y0 + place->rows)
        return;
    for (int i = 0; i < lens->pixels[0]; i++) {
        struct share x = share_of(thinning, i, place->x0, place->columns);
        struct sfx_stencil stencil = {
            .first = sfx_tile_index(place, row - place->y0, 0, x.first),
            .strides = {thinning.gap, place->pitch},
            .counts = {x.count, 2, 1},
            .scale = x.scale,
        };
        int middle = (i * thinning.samples + thinning.samples / 2) * thinning.gap;
        if (x.count > 0)
            add_column(lens, i, sfx_terrain_height(grid_of(lens)->terrain, middle, row), stencil,
                       stencils);
    }
}

void sfx_lens_on_grid(struct sfx_lens *lens, struct sfx_stencils *stencils)
{
    static const double ones[MOST_SAMPLES] = {1, 1, 1};
    const struct sfx_grid *grid = grid_of(lens);
    const struct sfx_array *snapshot = &lens->slice.target->solver->snapshot;
    struct sfx_cut *cut = &lens->slice.cut;
    int cuts = grid->cells[cut->vertical ? 1 : 2];
    cut->index = SFX_MIN((int)(lens->depth * cuts), cuts - 1);
    sfx_grid_place_slice(&lens->slice);

    const struct thinning thinning[2] = {thin_axis(lens, 0, MOST_COLUMNS),
                                         thin_axis(lens, 1, MOST_ROWS)};
    if (cut->vertical) {
        lens->pixels[1] = RESAMPLED_ROWS;
        lens->low[1] = grid->edges[2][0];
        lens->high[1] = grid->edges[2][grid->cells[2]];
    }
    FOR_EACH_TILE (tile, snapshot->tiling) {
        sfx_stencils_add_weights(&stencils[tile], ones, MOST_SAMPLES);
        if (cut->vertical)
            add_section(lens, thinning[0], &snapshot->tiles[tile], &stencils[tile]);
        else
            add_level(lens, thinning, &snapshot->tiles[tile], &stencils[tile]);
    }
}
