/* The projection. Face fluxes are interpolated from the predicted velocities, and lose their
 * divergence to the compact gradient of the pressure; the cells' velocities feel the mean of their
 * faces' accelerations. Buoyancy acts on the faces too, so that the pressure can balance it
 * exactly.
 *
 * On sloping levels the buoyancy passes through the very stencils of the pressure gradient, as its
 * components along the level and the column. Its work is then what the advection of theta pays;
 * as a plain vertical force it would make short gravity waves grow. */
#ifndef SFX_CODELETS_LES_PROJECT_H
#define SFX_CODELETS_LES_PROJECT_H

#include "codelets/krylov/vectors.h"
#include "codelets/les/poisson.h"
#include "codelets/les/view.h"

/* No flux crosses a side wall, and the offsets give that through an open side. */
static inline struct sfx_mirror sfx_predicted_mirror(const struct sfx_les_arguments *a,
                                                     void *buffers[])
{
    const struct sfx_mirror mirror = {{{true}, {true}, {false, true}, {false, true}},
                                      sfx_les_buffer(a, buffers, SFX_LES_OPEN_OFFSETS)};
    return mirror;
}

/* Without theta there is no such field, and another stands in, times 0. */
SFX_INLINE real sfx_buoyancy_at(const struct sfx_les_view *v, ptrdiff_t i, int j, int k, int offset)
{
    bool thermal = v->fields > SFX_LES_THETA;
    return (real)thermal *
           sfx_cell(v, SFX_LES_PREDICTED, thermal ? SFX_LES_BUOYANCY : SFX_LES_W, i, j, k)[offset];
}

/* What averaging over the two faces at these offsets adds to the buoyancy at `offset`. */
SFX_INLINE real sfx_buoyancy_blur(const struct sfx_les_view *v, ptrdiff_t i, int j, int k,
                                  int offset, int after, int before)
{
    return (sfx_buoyancy_at(v, i, j, k, offset + after) +
            sfx_buoyancy_at(v, i, j, k, offset + before) -
            2 * sfx_buoyancy_at(v, i, j, k, offset)) /
           4;
}

SFX_INLINE real sfx_predicted_side_flux(const struct sfx_les_view *v, bool terrain, int axis,
                                        const struct sfx_layer *layer, ptrdiff_t i, int j)
{
    const int k = layer->k;
    const int a = sfx_stride(axis, v->arrays[SFX_LES_PREDICTED].row);
    const real *c = sfx_cell(v, SFX_LES_PREDICTED, axis, i, j, k);
    struct sfx_side_face face = sfx_side_face_at(&v->g, terrain, axis, i, j);
    real sum = c[0] + c[-a];
    if (terrain)
        sum -= v->dt * face.slope * layer->decay *
               (sfx_buoyancy_blur(v, i, j, k, 0, layer->up, layer->down) +
                sfx_buoyancy_blur(v, i, j, k, -a, layer->up, layer->down));
    return face.stretch * sum / 2;
}

/* The predicted velocity of a cell, across a level whose slope is `decay` times the ground's. */
SFX_INLINE real sfx_across_level(const struct sfx_les_view *v, bool terrain,
                                 struct sfx_column column, real decay, ptrdiff_t i, int j, int k,
                                 int offset)
{
    real across = sfx_cell(v, SFX_LES_PREDICTED, SFX_LES_W, i, j, k)[offset];
    if (terrain)
        across -=
            decay * (column.slope[0] * sfx_cell(v, SFX_LES_PREDICTED, SFX_LES_U, i, j, k)[offset] +
                     column.slope[1] * sfx_cell(v, SFX_LES_PREDICTED, SFX_LES_V, i, j, k)[offset]);
    return across;
}

SFX_INLINE real sfx_predicted_level_flux(const struct sfx_les_view *v, bool terrain,
                                         struct sfx_column column, const struct sfx_layer *layer,
                                         int above, ptrdiff_t i, int j)
{
    const int other = above ? layer->up : layer->down;
    const int k = layer->k;
    real decay = layer->face_decay[above];
    real sum = sfx_across_level(v, terrain, column, decay, i, j, k, 0) +
               sfx_across_level(v, terrain, column, decay, i, j, k, other) +
               v->dt * (sfx_buoyancy_at(v, i, j, k, 0) + sfx_buoyancy_at(v, i, j, k, other));
    SFX_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        int a = sfx_stride(axis, v->arrays[SFX_LES_PREDICTED].row);
        real slope = column.slope[axis] * decay;
        if (terrain)
            sum -= v->dt * slope * slope *
                   (sfx_buoyancy_blur(v, i, j, k, 0, a, -a) +
                    sfx_buoyancy_blur(v, i, j, k, other, a, -a));
    }
    return sum * (other ? (real)0.5 : 0);
}

/* J times the predicted divergence over the step, and the size of the terms that cancel in it. */
struct sfx_right_side {
    real value, scale;
};

SFX_INLINE struct sfx_right_side sfx_right_side_at(const struct sfx_les_view *v, bool terrain,
                                                   const struct sfx_layer *layer, ptrdiff_t i,
                                                   int j)
{
    struct sfx_column column = sfx_column_at(&v->g, terrain, i, j);
    real below = sfx_predicted_level_flux(v, terrain, column, layer, 0, i, j);
    real outflow = (sfx_predicted_level_flux(v, terrain, column, layer, 1, i, j) - below) *
                   layer->inverse_thickness;
    real scale = fabs(below) * layer->inverse_thickness;
    SFX_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        real before = sfx_predicted_side_flux(v, terrain, axis, layer, i, j);
        real after = sfx_predicted_side_flux(v, terrain, axis, layer, i + 1 - axis, j + axis);
        outflow += (after - before) * v->g.inverse_spacing[axis];
        scale += fabs(before) * v->g.inverse_spacing[axis];
    }
    const struct sfx_right_side result = {outflow * v->inverse_dt, scale * v->inverse_dt};
    return result;
}

/* Begins the iterative solve from the last step's pressure. */
SFX_INLINE struct sfx_krylov_dots sfx_begin_cell(const struct sfx_les_view *v,
                                                 const struct sfx_krylov_vectors *vectors,
                                                 bool terrain, const struct sfx_layer *layer,
                                                 ptrdiff_t i, int j)
{
    struct sfx_right_side right = sfx_right_side_at(v, terrain, layer, i, j);
    real image =
        sfx_poisson(&v->g, terrain, layer, i, j, sfx_cell(v, SFX_LES_PRESSURE, 0, i, j, layer->k),
                    v->arrays[SFX_LES_PRESSURE].row);
    return sfx_krylov_begin(vectors, i, j, layer->k, right.value, image, right.scale);
}

SFX_INLINE real sfx_corrected_side_flux(const struct sfx_les_view *v, bool terrain, int axis,
                                        const struct sfx_layer *layer, ptrdiff_t i, int j)
{
    real gradient = sfx_side_gradient(
        &v->g, terrain, axis, sfx_side_face_at(&v->g, terrain, axis, i, j), layer,
        sfx_cell(v, SFX_LES_PRESSURE, 0, i, j, layer->k), v->arrays[SFX_LES_PRESSURE].row);
    return sfx_predicted_side_flux(v, terrain, axis, layer, i, j) - v->dt * gradient;
}

/* Buoyancy less the pressure gradient, on the face below or above a cell. On the ground or the top
 * it is that which stops the flux extrapolated to there. Taking it as zero would cost an order, and
 * leave a wave that alternates from level to level undamped. */
SFX_INLINE real sfx_face_lift(const struct sfx_les_view *v, bool terrain, bool inner,
                              struct sfx_column column, const struct sfx_layer *layer, int above,
                              const real *along_level, ptrdiff_t i, int j)
{
    const int k = layer->k;
    const int other = above ? layer->up : layer->down;
    const real *p = sfx_cell(v, SFX_LES_PRESSURE, 0, i, j, k);
    real lift = (sfx_buoyancy_at(v, i, j, k, 0) + sfx_buoyancy_at(v, i, j, k, other)) / 2 -
                (above ? p[other] - p[0] : p[0] - p[other]) * layer->inverse_gap[above] *
                    column.inverse_stretch;
    if (inner)
        return lift;
    real decay = layer->face_decay[above];
    real own = sfx_across_level(v, terrain, column, decay, i, j, k, 0);
    real next =
        sfx_across_level(v, terrain, column, decay, i, j, k, above ? layer->down : layer->up);
    real flux = own + (own - next) * layer->inverse_gap[!above] / (2 * layer->inverse_thickness);
    real slope[2] = {column.slope[0] * decay, column.slope[1] * decay};
    real stopping = -flux * v->inverse_dt;
    if (terrain)
        stopping = (slope[0] * along_level[0] + slope[1] * along_level[1] + stopping) /
                   (1 + slope[0] * slope[0] + slope[1] * slope[1]);
    /* A branch would not vectorise. */
    return (real)(other != 0) * lift + (real)(other == 0) * stopping;
}

/* The same force along a cell's level, per horizontal distance. */
SFX_INLINE real sfx_level_push(const struct sfx_les_view *v, bool terrain, int axis,
                               struct sfx_column column, const struct sfx_layer *layer, ptrdiff_t i,
                               int j)
{
    const int k = layer->k;
    const real *p = sfx_cell(v, SFX_LES_PRESSURE, 0, i, j, k);
    int a = sfx_stride(axis, v->arrays[SFX_LES_PRESSURE].row);
    int b = sfx_stride(axis, v->arrays[SFX_LES_PREDICTED].row);
    real push = (p[-a] - p[a]) * (v->g.inverse_spacing[axis] / 2);
    if (terrain)
        push += column.slope[axis] * layer->decay *
                (sfx_buoyancy_at(v, i, j, k, 0) + sfx_buoyancy_blur(v, i, j, k, 0, b, -b));
    return push;
}

/* A cell's velocity, and the fluxes through the faces before it. */
struct sfx_corrected {
    real velocity[3], flux[3];
};

/* `weights` are those of the faces below and above in the cell's acceleration. */
SFX_INLINE struct sfx_corrected sfx_correct_cell(const struct sfx_les_view *v, bool terrain,
                                                 bool inner, const struct sfx_layer *layer,
                                                 const real *weights, ptrdiff_t i, int j)
{
    const int k = layer->k;
    const int row = v->arrays[SFX_LES_PRESSURE].row;
    const real *p = sfx_cell(v, SFX_LES_PRESSURE, 0, i, j, k);
    struct sfx_column column = sfx_column_at(&v->g, terrain, i, j);
    const real along_level[2] = {sfx_level_push(v, terrain, 0, column, layer, i, j),
                                 sfx_level_push(v, terrain, 1, column, layer, i, j)};
    real lift = 0;
    SFX_UNROLL
    for (int above = 0; above < 2; above++)
        lift += weights[above] *
                sfx_face_lift(v, terrain, inner, column, layer, above, along_level, i, j);
    struct sfx_corrected cell;
    SFX_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        real push = axis == SFX_LES_W ? lift : along_level[axis % 2];
        if (terrain && axis != SFX_LES_W)
            push -= column.slope[axis % 2] * layer->decay * lift;
        cell.velocity[axis] = *sfx_cell(v, SFX_LES_PREDICTED, axis, i, j, k) + v->dt * push;
    }
    cell.flux[0] = sfx_corrected_side_flux(v, terrain, 0, layer, i, j);
    cell.flux[1] = sfx_corrected_side_flux(v, terrain, 1, layer, i, j);
    cell.flux[2] = sfx_predicted_level_flux(v, terrain, column, layer, 0, i, j) -
                   v->dt * sfx_level_gradient(&v->g, terrain, column, layer, 0, p, row);
    return cell;
}

SFX_INLINE real sfx_face_weight(const struct sfx_geometry *g, const struct sfx_layer *layer,
                                int above)
{
    return sfx_level(g, layer->k + above, SFX_LES_GAP) * layer->inverse_thickness / 2;
}

/* What is left for a cell on one side of the tile: the face beyond the last cell, and at a wall the
 * gradient that stops the extrapolated flux, as on the ground. */
SFX_INLINE void sfx_correct_border(const struct sfx_les_view *v, bool terrain, bool wall, int side,
                                   const struct sfx_layer *layer, int i, int j)
{
    const int axis = side / 2;
    if (side % 2)
        *sfx_cell(v, SFX_LES_FLUX, axis, i + 1 - axis, j + axis, layer->k) =
            sfx_corrected_side_flux(v, terrain, axis, layer, i + 1 - axis, j + axis);
    if (wall) {
        const real *c = sfx_cell(v, SFX_LES_PREDICTED, axis, i, j, layer->k);
        int inward = (side % 2 ? -1 : 1) * sfx_stride(axis, v->arrays[SFX_LES_PREDICTED].row);
        *sfx_cell(v, SFX_LES_STATE, axis, i, j, layer->k) -= (3 * c[0] - c[inward]) / 4;
    }
}

#endif
