/* A pixel is the value of its subcell's polynomial. */
#include "meshes/groups.h"
#include "src/frame/lens.h"
#include "src/output/nodes/plane.h"

enum {
    COARSENESS = 2 /* against a picture */
};

static void add_pixel(const struct sfx_solver *solver, const struct sfx_raster *raster, int pixel,
                      struct sfx_stencils *stencils)
{
    const struct sfx_groups *groups = solver->tiling.groups;
    int cell = raster->macrocells[pixel];
    int tile = cell == SFX_NO_MACROCELL ? -1 : groups->group_of[cell] - solver->tiling.first;
    if (tile < 0 || tile >= solver->tiling.local)
        return;
    const struct sfx_resolution *resolution = sfx_resolution_of(solver->space, cell);
    double basis[3][SFX_MOST_LINE_NODES];
    struct sfx_stencil stencil = {
        .first = sfx_tile_index(&solver->snapshot.tiles[tile], 0, 0, groups->offset[cell]) +
                 sfx_plane_basis(resolution, raster->references[pixel], basis),
        .scale = 1,
    };
    for (int axis = 0; axis < 3; axis++) {
        stencil.counts[axis] = resolution->degree[axis] + 1;
        stencil.strides[axis] = sfx_node_stride(resolution, axis);
        stencil.weights[axis] =
            sfx_stencils_add_weights(&stencils[tile], basis[axis], stencil.counts[axis]);
    }
    sfx_stencils_add(&stencils[tile], pixel, stencil);
}

void sfx_lens_on_nodes(struct sfx_lens *lens, struct sfx_stencils *stencils)
{
    struct sfx_slice *slice = &lens->slice;
    const struct sfx_solver *solver = slice->target->solver;
    struct sfx_raster raster;
    slice->position =
        sfx_plane_lay_out(&raster, solver->space, slice->cut.vertical, lens->depth, COARSENESS);
    if (solver->space->mesh.dimension == 3)
        sfx_slice_name_place(slice);
    for (int axis = 0; axis < 2; axis++) {
        lens->pixels[axis] = raster.pixels[axis];
        lens->low[axis] = raster.origin[axis];
        lens->high[axis] = raster.origin[axis] + raster.pixels[axis] * raster.step[axis];
    }
    sfx_plane_locate(&raster, slice->target);
    for (int pixel = 0; pixel < sfx_plane_pixels(&raster); pixel++)
        add_pixel(solver, &raster, pixel, stencils);
    sfx_plane_release(&raster);
}
