/* A pixel is the mean of a few evenly spaced cells, so that a frame's cost does not grow with the
 * grid. A vertical cut is resampled to true height. */
#include <math.h>

#include "src/frame/lens.h"
#include "src/output/grid/grid.h"

enum {
    MOST_COLUMNS = 720,
    MOST_ROWS = 480,
    RESAMPLED_ROWS = 240,
    FEWEST_COLUMNS = 240, /* of a vertical cut through hills */
    MOST_SAMPLES = 3      /* of a pixel, along an axis */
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

/* Of the cut's row, with two levels still to be chosen. */
static struct sfx_stencil section_stencil(const struct sfx_lens *lens, const struct sfx_tile *place,
                                          struct share x, int gap)
{
    return (struct sfx_stencil){
        .first = sfx_tile_index(place, lens->slice.cut.index - place->y0, 0, x.first),
        .strides = {gap, place->pitch},
        .counts = {x.count, 2, 1},
        .scale = x.scale,
    };
}

static double ground_of(const struct sfx_lens *lens, int column)
{
    return sfx_terrain_height(grid_of(lens)->terrain, column, lens->slice.cut.index);
}

static void add_thinned_section(const struct sfx_lens *lens, struct thinning thinning,
                                const struct sfx_tile *place, struct sfx_stencils *stencils)
{
    for (int i = 0; i < lens->pixels[0]; i++) {
        struct share x = share_of(thinning, i, place->x0, place->columns);
        int middle = (i * thinning.samples + thinning.samples / 2) * thinning.gap;
        if (x.count > 0)
            add_column(lens, i, ground_of(lens, middle),
                       section_stencil(lens, place, x, thinning.gap), stencils);
    }
}

/* Linear between the centres of the columns, or a slope would look like stairs. */
static void add_refined_section(const struct sfx_lens *lens, const struct sfx_tile *place,
                                struct sfx_stencils *stencils)
{
    int columns = grid_of(lens)->cells[0];
    for (int i = 0; i < lens->pixels[0]; i++) {
        double at = fmin(fmax((i + 0.5) * columns / lens->pixels[0] - 0.5, 0), columns - 1);
        int left = (int)at, first = SFX_MAX(left, place->x0);
        const double weights[2] = {left + 1 - at, at - left};
        struct share x = {first - place->x0, SFX_MIN(left + 2, place->x0 + place->columns) - first,
                          1};
        if (x.count <= 0)
            continue;
        struct sfx_stencil stencil = section_stencil(lens, place, x, 1);
        stencil.weights[0] = sfx_stencils_add_weights(stencils, weights + (first - left), x.count);
        double ground = weights[0] * ground_of(lens, left) + weights[1] * ground_of(lens, left + 1);
        add_column(lens, i, ground, stencil, stencils);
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
    bool refined = cut->vertical && sfx_grid_has_relief(grid) && grid->cells[0] < FEWEST_COLUMNS;
    if (cut->vertical) {
        lens->pixels[0] = refined ? FEWEST_COLUMNS : lens->pixels[0];
        lens->pixels[1] = RESAMPLED_ROWS;
        lens->low[1] = grid->edges[2][0];
        lens->high[1] = grid->edges[2][grid->cells[2]];
    }
    FOR_EACH_TILE (tile, snapshot->tiling) {
        const struct sfx_tile *place = &snapshot->tiles[tile];
        sfx_stencils_add_weights(&stencils[tile], ones, MOST_SAMPLES);
        if (!cut->vertical)
            add_level(lens, thinning, place, &stencils[tile]);
        else if (cut->index < place->y0 || cut->index >= place->y0 + place->rows)
            continue;
        else if (refined)
            add_refined_section(lens, place, &stencils[tile]);
        else
            add_thinned_section(lens, thinning[0], place, &stencils[tile]);
    }
}
