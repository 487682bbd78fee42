/* Division by the diagonal of the Poisson operator, in single precision. */
#ifndef SFX_CODELETS_MULTIGRID_JACOBI_H
#define SFX_CODELETS_MULTIGRID_JACOBI_H

#include "codelets/les/poisson.h"

struct sfx_jacobi_arguments {
    struct sfx_les_mesh mesh;
    int levels, ground, input, output; /* buffers */
};

extern struct starpu_codelet sfx_jacobi_codelet;
SFX_SIMD_DECLARE(sfx_stage, sfx_jacobi);
SFX_C_LINKAGE sfx_stage sfx_jacobi_cuda;

struct sfx_jacobi_view {
    struct sfx_geometry g;
    struct sfx_field input, output;
    real side_weights[2]; /* 1 / spacing^2; 0 along an axis of one cell */
    int walls[SFX_SIDES]; /* the index of the face that is a wall, or -1 */
};

static inline struct sfx_jacobi_view sfx_jacobi_view_of(const struct sfx_jacobi_arguments *a,
                                                        void *buffers[])
{
    const struct sfx_les_mesh *mesh = &a->mesh;
    const double *inverse = mesh->inverse_spacing;
    const struct sfx_jacobi_view view = {
        sfx_geometry_of(mesh, sfx_buffer(buffers, a->levels), sfx_buffer(buffers, a->ground)),
        sfx_field_of(mesh, sfx_buffer(buffers, a->input), mesh->levels),
        sfx_field_of(mesh, sfx_buffer(buffers, a->output), mesh->levels),
        {(real)(mesh->cells[0] > 1 ? inverse[0] * inverse[0] : 0),
         (real)(mesh->cells[1] > 1 ? inverse[1] * inverse[1] : 0)},
        {mesh->walls[SFX_XMIN] ? 0 : -1, mesh->walls[SFX_XMAX] ? mesh->tile.columns : -1,
         mesh->walls[SFX_YMIN] ? 0 : -1, mesh->walls[SFX_YMAX] ? mesh->tile.rows : -1}};
    return view;
}

/* The cross terms, which touch the diagonal only at boundaries and have either sign, are left out.
 */
SFX_INLINE void sfx_jacobi_cell(const struct sfx_jacobi_view *v, bool terrain,
                                const struct sfx_layer *layer, int i, int j)
{
    struct sfx_column column = sfx_column_at(&v->g, terrain, i, j);
    real sum =
        (sfx_conductance(terrain, column, layer, 0) + sfx_conductance(terrain, column, layer, 1)) *
        layer->inverse_thickness;
    SFX_UNROLL
    for (int side = 0; side < SFX_SIDES; side++) {
        int axis = side / 2;
        int face_i = i + (side == SFX_XMAX);
        int face_j = j + (side == SFX_YMAX);
        real stretch = sfx_side_face_at(&v->g, terrain, axis, face_i, face_j).stretch;
        sum += stretch * ((axis ? face_j : face_i) == v->walls[side] ? 0 : v->side_weights[axis]);
    }
    real input = *sfx_at(&v->g, v->input, i, j, layer->k);
    *sfx_at(&v->g, v->output, i, j, layer->k) = sum > 0 ? -input / sum : 0;
}

#endif
