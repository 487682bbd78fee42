/* The predictor advances every field but for the pressure and the buoyancy:
 *
 *     (new - old) / dt = Adams-Bashforth(R) + (D new + D old) / 2
 *
 * where D is the vertical diffusion and R all else. One climb up a column finds R and eliminates
 * the tridiagonal system, and one descent solves it. */
#ifndef SFX_CODELETS_LES_PREDICT_H
#define SFX_CODELETS_LES_PREDICT_H

#include "codelets/les/fluxes.h"
#include "codelets/les/near_wall.h"

/* After elimination a level's equation reads new[k] = value + coupling new[k + 1]. */
struct sfx_eliminated {
    real value, coupling;
};

SFX_INLINE real sfx_true_height(const struct sfx_les_view *v, bool terrain, real centre,
                                ptrdiff_t i, int j)
{
    struct sfx_column column = sfx_column_at(&v->g, terrain, i, j);
    return terrain ? column.height + column.stretch * centre : centre;
}

/* Pulls w to rest and the other fields to the base state. */
SFX_INLINE real sfx_sponge(const struct sfx_les_view *v, struct sfx_kind kind,
                           const struct sfx_layer *layer, ptrdiff_t i, int j)
{
    real z = sfx_true_height(v, kind.terrain, layer->centre, i, j);
    real depth = SFX_MAX(z - v->sponge_from, (real)0);
    real target = kind.field == SFX_LES_W ? 0 : sfx_base_state(v, kind.field, z);
    return v->sponge_scale * depth * depth *
           (target - *sfx_cell(v, SFX_LES_STATE, kind.field, i, j, layer->k));
}

SFX_INLINE real sfx_body_force(const struct sfx_les_view *v, int field)
{
    return field < SFX_LES_W ? v->force[field] : 0;
}

/* Stores R in place of the oldest tendency, and the eliminated value as the prediction. */
SFX_INLINE struct sfx_eliminated
sfx_predict_cell(const struct sfx_les_view *v, struct sfx_kind kind, const struct sfx_layer *layer,
                 ptrdiff_t i, int j, struct sfx_level_face below, struct sfx_level_face above,
                 struct sfx_eliminated lower, real forcing)
{
    const int k = layer->k;
    real *oldest = sfx_cell(v, SFX_LES_OLDEST, kind.field, i, j, k);
    real history =
        v->weights[1] * *sfx_cell(v, SFX_LES_OLDER, kind.field, i, j, k) + v->weights[2] * *oldest;
    real outflow = (above.flux - below.flux) * layer->inverse_thickness;
    SFX_UNROLL
    for (int axis = 0; axis < 2; axis++)
        outflow += (sfx_side_flux(v, kind, axis, layer, i + 1 - axis, j + axis) -
                    sfx_side_flux(v, kind, axis, layer, i, j)) *
                   v->g.inverse_spacing[axis];
    real inverse_stretch = sfx_column_at(&v->g, kind.terrain, i, j).inverse_stretch;
    real tendency = forcing - outflow * inverse_stretch;

    real half_step = v->dt / 2 * layer->inverse_thickness * inverse_stretch;
    real change = v->weights[0] * tendency + history + half_step * (below.known - above.known);
    real inverse_pivot =
        1 / (1 + half_step * (above.conductance + below.conductance * (1 - lower.coupling)));
    const struct sfx_eliminated result = {(*sfx_cell(v, SFX_LES_STATE, kind.field, i, j, k) +
                                           (change + half_step * below.conductance * lower.value)) *
                                              inverse_pivot,
                                          half_step * above.conductance * inverse_pivot};
    *oldest = tendency;
    *sfx_cell(v, SFX_LES_PREDICTED, kind.field, i, j, k) = result.value;
    return result;
}

/* The buoyancy at mid-step, from theta before and after it and that of the base state. */
SFX_INLINE real sfx_buoyancy_between(const struct sfx_les_view *v, real before, real after,
                                     real base)
{
    return v->buoyancy * ((before + after) / 2 - base);
}

SFX_INLINE void sfx_store_buoyancy(const struct sfx_les_view *v, bool terrain, real before,
                                   real after, ptrdiff_t i, int j, int k)
{
    real z = sfx_true_height(v, terrain, sfx_level(&v->g, k, SFX_LES_CENTRE), i, j);
    *sfx_cell(v, SFX_LES_PREDICTED, SFX_LES_BUOYANCY, i, j, k) =
        sfx_buoyancy_between(v, before, after, sfx_base_state(v, SFX_LES_THETA, z));
}

/* Eddies end at a side wall. */
static inline struct sfx_mirror sfx_eddy_mirror(const struct sfx_les_arguments *a)
{
    const bool *open = a->physics.open;
    const struct sfx_mirror mirror = {{{!open[0]}, {!open[1]}, {!open[2]}, {!open[3]}}, NULL};
    return mirror;
}

#endif
