/* The fluxes of one field through the faces of a cell: central advection, which conserves variance,
 * and diffusion. The subgrid stress is nu_t (grad u + its transpose); with the molecular viscosity,
 * which is uniform, the transpose has no divergence and is left out. */
#ifndef SFX_CODELETS_LES_FLUXES_H
#define SFX_CODELETS_LES_FLUXES_H

#include "codelets/les/poisson.h"
#include "codelets/les/view.h"

/* Constants wherever these functions are inlined. */
struct sfx_kind {
    bool terrain, subgrid;
    int field;
};

/* J times the derivative along `direction` of a field, on the face before `c` along `axis`. */
SFX_INLINE real sfx_side_derivative(const struct sfx_geometry *g, bool terrain, int axis,
                                    int direction, struct sfx_side_face face,
                                    const struct sfx_layer *layer, const real *c, int row)
{
    if (direction == axis)
        return sfx_side_gradient(g, terrain, axis, face, layer, c, row);
    int a = sfx_stride(axis, row);
    int b = sfx_stride(1 - axis, row);
    real vertical = SFX_FACE_DIFFERENCE(c, -a, layer->up, layer->down) * layer->inverse_span;
    if (direction == SFX_LES_W)
        return vertical;
    real along = SFX_FACE_DIFFERENCE(c, -a, b, -b) * (g->inverse_spacing[1 - axis] / 2);
    return terrain ? face.stretch * along - face.cross_slope * layer->decay * vertical : along;
}

/* Through the face before cell (i, j) along a horizontal axis. */
SFX_INLINE real sfx_side_flux(const struct sfx_les_view *v, struct sfx_kind kind, int axis,
                              const struct sfx_layer *layer, ptrdiff_t i, int j)
{
    const struct sfx_geometry *g = &v->g;
    const int row = v->arrays[SFX_LES_STATE].row;
    const real *c = sfx_cell(v, SFX_LES_STATE, kind.field, i, j, layer->k);
    struct sfx_side_face face = sfx_side_face_at(g, kind.terrain, axis, i, j);
    real eddy = 0;
    if (kind.subgrid) {
        const real *nu = sfx_cell(v, SFX_LES_EDDY, 0, i, j, layer->k);
        eddy = (nu[0] + nu[-sfx_stride(axis, v->arrays[SFX_LES_EDDY].row)]) / 2;
    }
    real flux =
        *sfx_cell(v, SFX_LES_FLUX, axis, i, j, layer->k) * (c[0] + c[-sfx_stride(axis, row)]) / 2 -
        sfx_diffusivity(v, kind.field, eddy) *
            sfx_side_gradient(g, kind.terrain, axis, face, layer, c, row);
    if (kind.subgrid && kind.field != SFX_LES_THETA)
        flux -= eddy * sfx_side_derivative(g, kind.terrain, axis, kind.field, face, layer,
                                           sfx_cell(v, SFX_LES_STATE, axis, i, j, layer->k), row);
    return flux;
}

/* A velocity's derivative along its level, on the face above a cell. */
SFX_INLINE real sfx_level_derivative(const struct sfx_les_view *v, int field, int axis,
                                     const struct sfx_layer *layer, ptrdiff_t i, int j)
{
    int a = sfx_stride(axis, v->arrays[SFX_LES_STATE].row);
    const real *c = sfx_cell(v, SFX_LES_STATE, field, i, j, layer->k);
    return SFX_FACE_DIFFERENCE(c, layer->up, a, -a) * (v->g.inverse_spacing[axis] / 2);
}

/* The transposed gradient on the face above a cell. Continuity trades its vertical derivatives,
 * which would be stiff, for horizontal ones. */
SFX_INLINE real sfx_level_transpose(const struct sfx_les_view *v, struct sfx_kind kind,
                                    struct sfx_column column, const struct sfx_layer *layer,
                                    ptrdiff_t i, int j)
{
    if (kind.field == SFX_LES_W)
        return -sfx_level_derivative(v, SFX_LES_U, 0, layer, i, j) -
               sfx_level_derivative(v, SFX_LES_V, 1, layer, i, j);
    int own = kind.field;
    int other = 1 - kind.field;
    real sum = sfx_level_derivative(v, SFX_LES_W, own, layer, i, j);
    if (kind.terrain)
        sum += layer->face_decay[1] *
               (column.slope[own] * sfx_level_derivative(v, other, other, layer, i, j) -
                column.slope[other] * sfx_level_derivative(v, other, own, layer, i, j));
    return sum;
}

/* A face between levels, or on the ground or the top. Fluxes point upwards. */
struct sfx_level_face {
    real flux;        /* what Adams-Bashforth advances */
    real conductance; /* of the diffusion that Crank-Nicolson does */
    real known;       /* twice that diffusion's flux, but for the terms in the unknowns */
};

/* The value on which the explicit half of the vertical diffusion acts. For velocity it includes
 * what the pressure did in the last step, so that the implicit half sees a projected field too. */
SFX_INLINE real sfx_diffused(const struct sfx_les_view *v, int field, ptrdiff_t i, int j, int k)
{
    real value = *sfx_cell(v, SFX_LES_STATE, field, i, j, k);
    if (field == SFX_LES_THETA)
        return value;
    return value + v->ratio * (value - *sfx_cell(v, SFX_LES_PREDICTED, field, i, j, k));
}

SFX_INLINE real sfx_diffused_rise(const struct sfx_les_view *v, int field, ptrdiff_t i, int j,
                                  int k)
{
    return sfx_diffused(v, field, i, j, k + 1) - sfx_diffused(v, field, i, j, k);
}

/* The diffusion through the face above a cell that has another above it. Its explicit part is added
 * to `flux`, and nothing is known yet. */
SFX_INLINE struct sfx_level_face sfx_inner_diffusion(const struct sfx_les_view *v,
                                                     struct sfx_kind kind,
                                                     const struct sfx_layer *layer, ptrdiff_t i,
                                                     int j, real flux)
{
    const int k = layer->k;
    const real *c = sfx_cell(v, SFX_LES_STATE, kind.field, i, j, k);
    struct sfx_column column = sfx_column_at(&v->g, kind.terrain, i, j);
    real eddy = 0;
    if (kind.subgrid)
        eddy =
            (*sfx_cell(v, SFX_LES_EDDY, 0, i, j, k) + *sfx_cell(v, SFX_LES_EDDY, 0, i, j, k + 1)) /
            2;
    real diffusivity = sfx_diffusivity(v, kind.field, eddy);
    if (kind.terrain)
        flux -= diffusivity * sfx_slope_gradient(&v->g, column, layer->face_decay[1], c,
                                                 v->arrays[SFX_LES_STATE].row, layer->up);
    if (kind.subgrid && kind.field != SFX_LES_THETA)
        flux -= eddy * sfx_level_transpose(v, kind, column, layer, i, j);
    const struct sfx_level_face face = {
        flux, diffusivity * sfx_conductance(kind.terrain, column, layer, 1), 0};
    return face;
}

SFX_INLINE struct sfx_level_face sfx_inner_face(const struct sfx_les_view *v, struct sfx_kind kind,
                                                const struct sfx_layer *layer, ptrdiff_t i, int j)
{
    const int k = layer->k;
    const real *c = sfx_cell(v, SFX_LES_STATE, kind.field, i, j, k);
    real advected = *sfx_cell(v, SFX_LES_FLUX, SFX_LES_W, i, j, k + 1) * (c[0] + c[layer->up]) / 2;
    struct sfx_level_face face = sfx_inner_diffusion(v, kind, layer, i, j, advected);
    face.known = -face.conductance * sfx_diffused_rise(v, kind.field, i, j, k);
    return face;
}

SFX_INLINE struct sfx_level_face sfx_wall_face(const struct sfx_les_view *v, struct sfx_kind kind,
                                               int top, ptrdiff_t i, int j)
{
    const int k = top ? v->g.levels - 1 : 0;
    const real inward = top ? -1 : 1;
    real flux = *sfx_surface(v, top, SFX_LES_EXPLICIT_FLUX + kind.field, i, j);
    if (kind.field == SFX_LES_THETA)
        flux += *sfx_surface(v, top, SFX_LES_GIVEN_GRADIENT, i, j) *
                sfx_diffusivity(v, kind.field,
                                kind.subgrid ? *sfx_cell(v, SFX_LES_EDDY, 0, i, j, k) : 0);
    real conductance = *sfx_surface(v, top, SFX_LES_CONDUCTANCE + kind.field, i, j);
    real pull = 2 * *sfx_surface(v, top, SFX_LES_TARGET + kind.field, i, j) -
                sfx_diffused(v, kind.field, i, j, k);
    const struct sfx_level_face face = {inward * flux, conductance, inward * conductance * pull};
    return face;
}

#endif
