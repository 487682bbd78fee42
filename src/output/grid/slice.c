/* A cut through a grid: thinned where it has too many cells, and over terrain resampled to true
 * height. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "src/output/grid/grid.h"

enum {
    MOST_CELLS = 1024, /* along an axis */
    RESAMPLED_ROWS = 512,
    GROUND_PIXELS = 2048 /* along each axis of the ground's mask; finer than any picture */
};

struct slice {
    struct sfx_slice base;
    /* Of the cut, along the picture and up it. */
    int axes[2];
    int strides[2], counts[2]; /* cells are averaged `strides` at a time, which leaves `counts` */
    double *edges[2];
    double *heights; /* the edges of the resampled rows, or NULL */
    struct sfx_mask solid;
};

static const struct sfx_grid *grid_of(const struct slice *slice)
{
    return &slice->base.target->solver->grid;
}

static void thin_axis(struct slice *slice, int side)
{
    const struct sfx_grid *grid = grid_of(slice);
    int cells = grid->cells[slice->axes[side]];
    slice->strides[side] = SFX_CEIL_DIV(cells, MOST_CELLS);
    slice->counts[side] = SFX_CEIL_DIV(cells, slice->strides[side]);
    slice->edges[side] = sfx_alloc(slice->counts[side] + 1, sizeof(double));
    for (int i = 0; i <= slice->counts[side]; i++)
        slice->edges[side][i] =
            grid->edges[slice->axes[side]][SFX_MIN(i * slice->strides[side], cells)];
}

static double centre(const double *edges, int index)
{
    return (edges[index] + edges[index + 1]) / 2;
}

static void gather_obstacles(struct slice *slice)
{
    const struct sfx_mask *own = &grid_of(slice)->solid;
    size_t words = own->height * own->words_per_row;
    slice->solid = *own;
    slice->solid.bits = sfx_alloc(words, sizeof(uint64_t));
    MPI_Reduce(own->bits, slice->solid.bits, (int)words, MPI_UINT64_T, MPI_BOR, 0,
               slice->base.target->communicator);
}

/* Above the lowest, along a vertical cut; linear between the centres of the columns. */
static double ground_at(const struct slice *slice, double x)
{
    const struct sfx_terrain *terrain = grid_of(slice)->terrain;
    double place = x / sfx_terrain_spacing(terrain, 0) - 0.5;
    int i = (int)floor(place);
    double before = sfx_terrain_height(terrain, i, slice->base.cut.index);
    return before +
           (place - i) * (sfx_terrain_height(terrain, i + 1, slice->base.cut.index) - before);
}

static void mask_ground(struct slice *slice)
{
    const double *size = grid_of(slice)->terrain->size;
    struct sfx_mask *mask = &slice->solid;
    *mask = (struct sfx_mask){GROUND_PIXELS, GROUND_PIXELS, GROUND_PIXELS / 64};
    mask->bits = sfx_alloc(mask->height * mask->words_per_row, sizeof(uint64_t));
    for (int x = 0; x < mask->width; x++) {
        double ground = ground_at(slice, (x + 0.5) / mask->width * size[0]);
        for (int y = 0; y + 0.5 < ground / size[2] * mask->height; y++)
            mask->bits[y * mask->words_per_row + x / 64] |= UINT64_C(1) << x % 64;
    }
}

static void use_true_heights(struct slice *slice)
{
    const struct sfx_terrain *terrain = grid_of(slice)->terrain;
    slice->heights = sfx_alloc(RESAMPLED_ROWS + 1, sizeof(double));
    for (int row = 0; row <= RESAMPLED_ROWS; row++)
        slice->heights[row] = terrain->lowest + terrain->size[2] * row / RESAMPLED_ROWS;
    slice->base.plane.rows = RESAMPLED_ROWS;
    slice->base.plane.y_edges = slice->heights;
    mask_ground(slice);
}

void sfx_grid_place_slice(struct sfx_slice *slice)
{
    const struct sfx_solver *solver = slice->target->solver;
    const struct sfx_grid *grid = &solver->grid;
    const struct sfx_cut cut = slice->cut;
    int hidden = cut.vertical ? 1 : 2;
    if (grid->terrain)
        slice->position = sfx_grid_centre(grid, hidden, cut.index);
    if (grid->cells[hidden] == 1)
        return;
    if (!cut.vertical && sfx_grid_has_relief(grid))
        snprintf(slice->place, sizeof slice->place, " about %.3g %s above the ground",
                 sfx_terrain_centre(grid->terrain, cut.index), solver->length.name);
    else
        sfx_slice_name_place(slice);
}

struct sfx_slice *sfx_grid_open_slice(const struct sfx_target *target, struct sfx_cut cut)
{
    struct slice *slice = sfx_alloc(1, sizeof *slice);
    *slice = (struct slice){{target, cut}, .axes = {0, cut.vertical ? 2 : 1}};
    sfx_grid_place_slice(&slice->base);
    thin_axis(slice, 0);
    thin_axis(slice, 1);
    slice->base.plane =
        (struct sfx_plane){slice->counts[0], slice->counts[1], slice->edges[0], slice->edges[1]};
    if (grid_of(slice)->solid.bits)
        gather_obstacles(slice);
    else if (cut.vertical && sfx_grid_has_relief(grid_of(slice)))
        use_true_heights(slice);
    slice->base.plane.solid = slice->solid.bits ? &slice->solid : NULL;
    return &slice->base;
}

void sfx_grid_close_slice(struct sfx_slice *base)
{
    struct slice *slice = (struct slice *)base;
    free(slice->edges[0]);
    free(slice->edges[1]);
    free(slice->heights);
    sfx_mask_release(&slice->solid);
    free(slice);
}

/* The cells of the grid that one cell of the slice averages along a side. */
static int merged(const struct slice *slice, int side, int index)
{
    int stride = slice->strides[side];
    return SFX_MIN(stride, grid_of(slice)->cells[slice->axes[side]] - index * stride);
}

/* `position` counts the grid's cells up the picture. */
static void add_line(const struct slice *slice, const struct sfx_tile *place, const double *line,
                     int position, double *values)
{
    int j = position / slice->strides[1];
    for (int column = 0; column < place->columns; column++) {
        int i = (place->x0 + column) / slice->strides[0];
        values[(size_t)j * slice->counts[0] + i] +=
            line[column] / (merged(slice, 0, i) * merged(slice, 1, j));
    }
}

static void add_tile(const struct slice *slice, const struct sfx_tile *place, const void *cells,
                     int field, double *values)
{
    const struct sfx_grid *grid = grid_of(slice);
    const struct sfx_cut cut = slice->base.cut;
    for (int row = 0; row < place->rows; row++) {
        if (!cut.vertical) {
            add_line(slice, place, sfx_grid_line(grid, place, cells, field, row, cut.index),
                     place->y0 + row, values);
        } else if (place->y0 + row == cut.index) {
            for (int k = 0; k < grid->cells[2]; k++)
                add_line(slice, place, sfx_grid_line(grid, place, cells, field, row, k), k, values);
        }
    }
}

/* Linear between the centres of the levels, and constant beyond the outermost. */
static void resample_column(const struct slice *slice, int i, const double *levels, double *rows)
{
    const struct sfx_terrain *terrain = grid_of(slice)->terrain;
    double ground = ground_at(slice, centre(slice->edges[0], i));
    double stretch = 1 - ground / terrain->size[2];
    ptrdiff_t width = slice->counts[0];
    int k = 0;
    for (int row = 0; row < slice->base.plane.rows; row++) {
        double above_ground = centre(slice->heights, row) - terrain->lowest - ground;
        double level = terrain->lowest + above_ground / stretch;
        while (k + 2 < slice->counts[1] && centre(slice->edges[1], k + 1) < level)
            k++;
        double below = centre(slice->edges[1], k);
        double share = (level - below) / (centre(slice->edges[1], k + 1) - below);
        share = fmin(fmax(share, 0), 1);
        rows[row * width + i] =
            (1 - share) * levels[k * width + i] + share * levels[(k + 1) * width + i];
    }
}

double *sfx_grid_gather_slice(const struct sfx_slice *base, const struct sfx_frame *frame,
                              int field)
{
    const struct slice *slice = (const struct slice *)base;
    const struct sfx_array *snapshot = &slice->base.target->solver->snapshot;
    int count = slice->counts[0] * slice->counts[1];
    double *values = sfx_alloc(count, sizeof *values);
    FOR_EACH_TILE (tile, snapshot->tiling)
        add_tile(slice, &snapshot->tiles[tile], frame->cells[tile], field, values);
    sfx_slice_sum(base, values, count);
    if (!slice->heights)
        return values;
    double *resampled =
        sfx_alloc((size_t)slice->base.plane.columns * slice->base.plane.rows, sizeof(double));
    for (int i = 0; i < slice->base.plane.columns; i++)
        resample_column(slice, i, values, resampled);
    free(values);
    return resampled;
}
