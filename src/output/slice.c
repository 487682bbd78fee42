#include "src/output/slice.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"

enum {
    MOST_CELLS = 1024, /* along an axis */
    RESAMPLED_ROWS = 512,
    GROUND_PIXELS = 2048 /* along each axis of the ground's mask; finer than any picture */
};

static const struct sfx_grid *grid_of(const struct sfx_slice *slice)
{
    return &slice->target->solver->grid;
}

static void thin_axis(struct sfx_slice *slice, int side)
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

static void gather_obstacles(struct sfx_slice *slice)
{
    const struct sfx_mask *own = &grid_of(slice)->solid;
    size_t words = own->height * own->words_per_row;
    slice->solid = *own;
    slice->solid.bits = sfx_alloc(words, sizeof(uint64_t));
    MPI_Reduce(own->bits, slice->solid.bits, (int)words, MPI_UINT64_T, MPI_BOR, 0,
               slice->target->communicator);
}

/* Above the lowest, along a vertical cut; linear between the centres of the columns. */
static double ground_at(const struct sfx_slice *slice, double x)
{
    const struct sfx_terrain *terrain = grid_of(slice)->terrain;
    double place = x / sfx_terrain_spacing(terrain, 0) - 0.5;
    int i = (int)floor(place);
    double before = sfx_terrain_height(terrain, i, slice->cut.index);
    return before + (place - i) * (sfx_terrain_height(terrain, i + 1, slice->cut.index) - before);
}

static void mask_ground(struct sfx_slice *slice)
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

static void use_true_heights(struct sfx_slice *slice)
{
    const struct sfx_terrain *terrain = grid_of(slice)->terrain;
    slice->heights = sfx_alloc(RESAMPLED_ROWS + 1, sizeof(double));
    for (int row = 0; row <= RESAMPLED_ROWS; row++)
        slice->heights[row] = terrain->lowest + terrain->size[2] * row / RESAMPLED_ROWS;
    slice->plane.rows = RESAMPLED_ROWS;
    slice->plane.y_edges = slice->heights;
    mask_ground(slice);
}

void sfx_slice_open(struct sfx_slice *slice, const struct sfx_target *target, struct sfx_cut cut)
{
    *slice = (struct sfx_slice){target, cut, .axes = {0, cut.vertical ? 2 : 1}};
    thin_axis(slice, 0);
    thin_axis(slice, 1);
    slice->plane =
        (struct sfx_plane){slice->counts[0], slice->counts[1], slice->edges[0], slice->edges[1]};
    if (grid_of(slice)->solid.bits)
        gather_obstacles(slice);
    else if (cut.vertical && sfx_grid_has_relief(grid_of(slice)))
        use_true_heights(slice);
    slice->plane.solid = slice->solid.bits ? &slice->solid : NULL;
}

void sfx_slice_close(struct sfx_slice *slice)
{
    free(slice->edges[0]);
    free(slice->edges[1]);
    free(slice->heights);
    sfx_mask_release(&slice->solid);
}

/* The cells of the grid that one cell of the slice averages along a side. */
static int merged(const struct sfx_slice *slice, int side, int index)
{
    int stride = slice->strides[side];
    return SFX_MIN(stride, grid_of(slice)->cells[slice->axes[side]] - index * stride);
}

/* `position` counts the grid's cells up the picture. */
static void add_line(const struct sfx_slice *slice, const struct sfx_tile *place,
                     const double *line, int position, double *values)
{
    int j = position / slice->strides[1];
    for (int column = 0; column < place->columns; column++) {
        int i = (place->x0 + column) / slice->strides[0];
        values[(size_t)j * slice->counts[0] + i] +=
            line[column] / (merged(slice, 0, i) * merged(slice, 1, j));
    }
}

static void add_tile(const struct sfx_slice *slice, const struct sfx_tile *place, const void *cells,
                     int field, double *values)
{
    const struct sfx_grid *grid = grid_of(slice);
    const struct sfx_cut cut = slice->cut;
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
static void resample_column(const struct sfx_slice *slice, int i, const double *levels,
                            double *rows)
{
    const struct sfx_terrain *terrain = grid_of(slice)->terrain;
    double ground = ground_at(slice, centre(slice->edges[0], i));
    double stretch = 1 - ground / terrain->size[2];
    ptrdiff_t width = slice->counts[0];
    int k = 0;
    for (int row = 0; row < slice->plane.rows; row++) {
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

double *sfx_slice_gather(const struct sfx_slice *slice, const struct sfx_frame *frame, int field)
{
    const struct sfx_array *snapshot = &slice->target->solver->snapshot;
    int count = slice->counts[0] * slice->counts[1];
    double *values = sfx_alloc(count, sizeof *values);
    FOR_EACH_TILE (tile, snapshot->tiling)
        add_tile(slice, &snapshot->tiles[tile], frame->cells[tile], field, values);
    MPI_Reduce(sfx_rank() == 0 ? MPI_IN_PLACE : values, values, count, MPI_DOUBLE, MPI_SUM, 0,
               slice->target->communicator);
    if (!slice->heights)
        return values;
    double *resampled = sfx_alloc((size_t)slice->plane.columns * slice->plane.rows, sizeof(double));
    for (int i = 0; i < slice->plane.columns; i++)
        resample_column(slice, i, values, resampled);
    free(values);
    return resampled;
}
