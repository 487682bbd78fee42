#include "src/output/nodes/plane.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "meshes/groups.h"
#include "src/picture/picture.h"

/* Of the mesh's depth. The middle is often a face, where round-off would pick a side per pixel. */
static const double nudge = 1e-6;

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
        for (int step = 1; step < count && !sfx_macrocell_is_affine(mesh, cell); step *= 3)
            for (int sheet = 0; sheet < count; sheet += 3 * step)
                for (int p = sheet + step; p < sheet + 2 * step; p++) {
                    double extreme = bulge(x[p - step][axis], x[p][axis], x[p + step][axis]);
                    *low = SFX_MIN(*low, extreme);
                    *high = SFX_MAX(*high, extreme);
                }
    }
}

double sfx_plane_lay_out(struct sfx_raster *raster, const struct sfx_space *space, bool vertical,
                         double depth, int coarseness)
{
    *raster = (struct sfx_raster){.axes = {0, vertical ? 2 : 1, vertical ? 1 : 2}};
    double size[3];
    for (int i = 0; i < 3; i++) {
        double low = space->low[raster->axes[i]], high = space->high[raster->axes[i]];
        if (i < SFX_COUNT(raster->pixels))
            widen(&space->mesh, raster->axes[i], &low, &high);
        raster->origin[i] = low;
        size[i] = high - low;
    }
    double position = raster->origin[2] + size[2] * depth;
    raster->origin[2] = position + (depth < 1 ? nudge : -nudge) * size[2];

    sfx_picture_pixels(size[0] / size[1], raster->pixels);
    for (int i = 0; i < SFX_COUNT(raster->pixels); i++) {
        raster->pixels[i] /= coarseness;
        raster->step[i] = size[i] / raster->pixels[i];
    }
    return fabs(position) < nudge * size[2] ? 0 : position;
}

void sfx_plane_locate(struct sfx_raster *raster, const struct sfx_target *target)
{
    const struct sfx_tiling *tiling = &target->solver->tiling;
    int count = sfx_plane_pixels(raster);
    raster->macrocells = sfx_alloc(count, sizeof *raster->macrocells);
    raster->references = sfx_alloc(count, sizeof *raster->references);
    for (int pixel = 0; pixel < count; pixel++)
        raster->macrocells[pixel] = SFX_NO_MACROCELL;
    FOR_EACH_TILE (tile, tiling) {
        FOR_EACH_MACROCELL (cell, tiling->groups, tiling->first + tile)
            sfx_raster_add(raster, &target->solver->space->mesh, cell);
    }
    MPI_Allreduce(MPI_IN_PLACE, raster->macrocells, count, MPI_INT, MPI_MIN, target->communicator);
}

void sfx_plane_release(struct sfx_raster *raster)
{
    free(raster->macrocells);
    free(raster->references);
}

ptrdiff_t sfx_plane_basis(const struct sfx_resolution *resolution, const double reference[3],
                          double basis[3][SFX_MOST_LINE_NODES])
{
    ptrdiff_t subcell = 0;
    for (int axis = 0; axis < 3; axis++) {
        double along = reference[axis] * resolution->subcells[axis];
        int place = SFX_MIN((int)along, resolution->subcells[axis] - 1);
        subcell += (ptrdiff_t)place * sfx_subcell_stride(resolution, axis);
        sfx_lobatto_basis(sfx_lobatto(resolution->degree[axis]), along - place, basis[axis]);
    }
    return subcell * sfx_subcell_nodes(resolution);
}
