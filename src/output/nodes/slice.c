/* A plane through the middle of a macrocell mesh, with the fields' polynomials evaluated at each
 * pixel of the picture. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "meshes/groups.h"
#include "src/output/nodes/nodes.h"
#include "src/output/nodes/plane.h"

struct slice {
    struct sfx_slice base;
    struct sfx_raster raster; /* its macrocells are those of all ranks, its references this one's */
    double *edges[2];
};

static void set_edges(struct slice *slice)
{
    const struct sfx_raster *raster = &slice->raster;
    for (int i = 0; i < SFX_COUNT(slice->edges); i++) {
        slice->edges[i] = sfx_alloc(raster->pixels[i] + 1, sizeof(double));
        for (int edge = 0; edge <= raster->pixels[i]; edge++)
            slice->edges[i][edge] = raster->origin[i] + raster->step[i] * edge;
    }
    slice->base.plane =
        (struct sfx_plane){raster->pixels[0], raster->pixels[1], slice->edges[0], slice->edges[1]};
}

struct sfx_slice *sfx_nodes_open_slice(const struct sfx_target *target, struct sfx_cut cut)
{
    const struct sfx_space *space = target->solver->space;
    bool solid = space->mesh.dimension == 3;
    struct slice *slice = sfx_alloc(1, sizeof *slice);
    slice->base = (struct sfx_slice){target, {.vertical = cut.vertical && solid}};
    slice->base.position =
        sfx_plane_lay_out(&slice->raster, space, slice->base.cut.vertical, 0.5, 1);
    set_edges(slice);
    if (solid)
        sfx_slice_name_place(&slice->base);
    sfx_plane_locate(&slice->raster, target);
    return &slice->base;
}

void sfx_nodes_close_slice(struct sfx_slice *base)
{
    struct slice *slice = (struct slice *)base;
    sfx_plane_release(&slice->raster);
    free(slice->edges[0]);
    free(slice->edges[1]);
    free(slice);
}

/* `values` are those at the nodes of a macrocell. */
static double evaluate(const struct sfx_resolution *resolution, const double *values,
                       const double reference[3])
{
    double basis[3][SFX_MOST_LINE_NODES];
    values += sfx_plane_basis(resolution, reference, basis);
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
    int count = sfx_plane_pixels(&slice->raster);
    double *values = sfx_alloc(count, sizeof *values);
    for (int pixel = 0; pixel < count; pixel++)
        values[pixel] = sample(slice, frame, field, pixel);
    sfx_slice_sum(base, values, count);
    return values;
}
