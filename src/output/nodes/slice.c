/* A plane through the middle of a macrocell mesh, with the fields' polynomials evaluated at each
 * pixel of the picture. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "meshes/groups.h"
#include "src/output/nodes/nodes.h"
#include "src/output/nodes/raster.h"

/* Of the mesh's depth. The middle is often a face, where round-off would pick a side per pixel. */
static const double nudge = 1e-6;

struct slice {
    struct sfx_slice base;
    struct sfx_raster raster; /* its macrocells are those of all ranks, its references this one's */
    double *edges[2];
};

static int pixel_count(const struct sfx_raster *raster)
{
    return raster->pixels[0] * raster->pixels[1];
}

/* The extreme of the parabola through three equally spaced values, if it lies between them; else
 * the middle one. */
static double bulge(double first, double middle, double last)
{
    double slope = (last - first) / 2, bend = first - 2 * middle + last;
    return fabs(slope) < fabs(bend) ? middle - slope * slope / (2 * bend) : middle;
}

/* Widens a range along an axis of space by the curved edges between the macrocells' points. */
static void widen(const struct sfx_macromesh *mesh, int axis, double *low, double *high)
{
    int count = sfx_macrocell_point_count(mesh->dimension);
    for (int cell = 0; cell < mesh->cell_count; cell++) {
        double(*x)[3] = sfx_macromesh_points(mesh, cell);
        for (int step = 1; step < count && !mesh->cells[cell].affine; step *= 3)
            for (int sheet = 0; sheet < count; sheet += 3 * step)
                for (int p = sheet + step; p < sheet + 2 * step; p++) {
                    double extreme = bulge(x[p - step][axis], x[p][axis], x[p + step][axis]);
                    *low = SFX_MIN(*low, extreme);
                    *high = SFX_MAX(*high, extreme);
                }
    }
}

static void lay_out(struct slice *slice, const struct sfx_space *space)
{
    struct sfx_raster *raster = &slice->raster;
    bool vertical = slice->base.cut.vertical;
    *raster = (struct sfx_raster){.axes = {0, vertical ? 2 : 1, vertical ? 1 : 2}};
    double size[3];
    for (int i = 0; i < 3; i++) {
        double low = space->low[raster->axes[i]], high = space->high[raster->axes[i]];
        if (i < SFX_COUNT(slice->edges))
            widen(&space->mesh, raster->axes[i], &low, &high);
        raster->origin[i] = low;
        size[i] = high - low;
    }
    double middle = raster->origin[2] + size[2] / 2;
    slice->base.position = fabs(middle) < nudge * size[2] ? 0 : middle;
    raster->origin[2] = middle + nudge * size[2];

    sfx_picture_pixels(size[0] / size[1], raster->pixels);
    for (int i = 0; i < SFX_COUNT(slice->edges); i++) {
        raster->step[i] = size[i] / raster->pixels[i];
        slice->edges[i] = sfx_alloc(raster->pixels[i] + 1, sizeof(double));
        for (int edge = 0; edge <= raster->pixels[i]; edge++)
            slice->edges[i][edge] = raster->origin[i] + size[i] * edge / raster->pixels[i];
    }
    slice->base.plane =
        (struct sfx_plane){raster->pixels[0], raster->pixels[1], slice->edges[0], slice->edges[1]};
}

static void locate_pixels(struct sfx_raster *raster, const struct sfx_target *target)
{
    const struct sfx_tiling *tiling = &target->solver->tiling;
    raster->macrocells = sfx_alloc(pixel_count(raster), sizeof *raster->macrocells);
    raster->references = sfx_alloc(pixel_count(raster), sizeof *raster->references);
    for (int pixel = 0; pixel < pixel_count(raster); pixel++)
        raster->macrocells[pixel] = SFX_NO_MACROCELL;
    FOR_EACH_TILE (tile, tiling) {
        FOR_EACH_MACROCELL (cell, tiling->groups, tiling->first + tile)
            sfx_raster_add(raster, &target->solver->space->mesh, cell);
    }
    MPI_Allreduce(MPI_IN_PLACE, raster->macrocells, pixel_count(raster), MPI_INT, MPI_MIN,
                  target->communicator);
}

struct sfx_slice *sfx_nodes_open_slice(const struct sfx_target *target, struct sfx_cut cut)
{
    const struct sfx_space *space = target->solver->space;
    bool solid = space->mesh.dimension == 3;
    struct slice *slice = sfx_alloc(1, sizeof *slice);
    slice->base = (struct sfx_slice){target, {.vertical = cut.vertical && solid}};
    lay_out(slice, space);
    if (solid)
        sfx_slice_name_place(&slice->base);
    locate_pixels(&slice->raster, target);
    return &slice->base;
}

void sfx_nodes_close_slice(struct sfx_slice *base)
{
    struct slice *slice = (struct slice *)base;
    free(slice->raster.macrocells);
    free(slice->raster.references);
    free(slice->edges[0]);
    free(slice->edges[1]);
    free(slice);
}

/* `values` are those at the nodes of a macrocell. */
static double evaluate(const struct sfx_resolution *resolution, const double *values,
                       const double reference[3])
{
    double basis[3][SFX_MOST_LINE_NODES];
    ptrdiff_t subcell = 0;
    for (int axis = 0; axis < 3; axis++) {
        double along = reference[axis] * resolution->subcells[axis];
        int place = SFX_MIN((int)along, resolution->subcells[axis] - 1);
        subcell += (ptrdiff_t)place * sfx_subcell_stride(resolution, axis);
        sfx_lobatto_basis(sfx_lobatto(resolution->degree[axis]), along - place, basis[axis]);
    }
    values += subcell * sfx_subcell_nodes(resolution);
    double sum = 0;
    for (int k = 0; k <= resolution->degree[2]; k++)
        for (int j = 0; j <= resolution->degree[1]; j++)
            for (int i = 0; i <= resolution->degree[0]; i++)
                sum += basis[2][k] * basis[1][j] * basis[0][i] * *values++;
    return sum;
}

/* This rank's term in the sum over all ranks. */
static double sample(const struct slice *slice, const struct sfx_frame *frame, int field, int pixel)
{
    const struct sfx_solver *solver = slice->base.target->solver;
    const struct sfx_groups *groups = solver->tiling.groups;
    int cell = slice->raster.macrocells[pixel];
    if (cell == SFX_NO_MACROCELL)
        return NAN;
    int tile = groups->group_of[cell] - solver->tiling.first;
    if (tile < 0 || tile >= solver->tiling.local)
        return 0;
    ptrdiff_t first = sfx_tile_index(&solver->snapshot.tiles[tile], 0, field, groups->offset[cell]);
    return evaluate(sfx_resolution_of(solver->space, cell),
                    (const double *)frame->cells[tile] + first, slice->raster.references[pixel]);
}

double *sfx_nodes_gather_slice(const struct sfx_slice *base, const struct sfx_frame *frame,
                               int field)
{
    const struct slice *slice = (const struct slice *)base;
    int count = pixel_count(&slice->raster);
    double *values = sfx_alloc(count, sizeof *values);
    for (int pixel = 0; pixel < count; pixel++)
        values[pixel] = sample(slice, frame, field, pixel);
    sfx_slice_sum(base, values, count);
    return values;
}
