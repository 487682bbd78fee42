/* The sums over each level, and over the face below it, that profiles are made from. */
#ifndef SFX_CODELETS_LES_PROFILE_H
#define SFX_CODELETS_LES_PROFILE_H

#include "codelets/les/fluxes.h"
#include "codelets/les/near_wall.h"
#include "codelets/les/observed.h"

/* Some have an item per field of the state. */
enum sfx_les_moment {
    /* Of the cells, weighted by their stretch J. */
    SFX_LES_MOMENT_WEIGHT,
    SFX_LES_MOMENT_VALUE,
    SFX_LES_MOMENT_SQUARE = SFX_LES_MOMENT_VALUE + 4,
    SFX_LES_MOMENT_W_CUBED = SFX_LES_MOMENT_SQUARE + 4,
    SFX_LES_MOMENT_EDDY,
    /* Of the faces. */
    SFX_LES_MOMENT_VOLUME_FLUX,
    SFX_LES_MOMENT_FACE_VALUE,
    SFX_LES_MOMENT_ADVECTED = SFX_LES_MOMENT_FACE_VALUE + 4,
    SFX_LES_MOMENT_DIFFUSED = SFX_LES_MOMENT_ADVECTED + 4,
    SFX_LES_MOMENTS = SFX_LES_MOMENT_DIFFUSED + 4
};

SFX_DECLARE_STAGE(sfx_les_profile);

/* Where the totals hold a moment of level k, from 0 to `levels`. */
SFX_INLINE int sfx_les_moment_index(int levels, int moment, int k)
{
    return moment * (levels + 1) + k;
}

SFX_INLINE void sfx_add_cell_moments(const struct sfx_les_view *v, bool terrain, int i, int j,
                                     int k, double *moments)
{
    double weight = sfx_column_at(&v->g, terrain, i, j).stretch;
    moments[SFX_LES_MOMENT_WEIGHT] += weight;
    moments[SFX_LES_MOMENT_EDDY] += weight * sfx_observed_eddy(v, i, j, k);
    SFX_UNROLL
    for (int field = 0; field <= SFX_LES_THETA; field++) {
        double value = field < v->fields ? *sfx_cell(v, SFX_LES_STATE, field, i, j, k) : 0;
        moments[SFX_LES_MOMENT_VALUE + field] += weight * value;
        moments[SFX_LES_MOMENT_SQUARE + field] += weight * value * value;
        if (field == SFX_LES_W)
            moments[SFX_LES_MOMENT_W_CUBED] += weight * value * value * value;
    }
}

/* All of the flux but advection, on the face above a cell. */
SFX_INLINE double sfx_diffusive_flux(const struct sfx_les_view *v, struct sfx_kind kind, int i,
                                     int j, int k)
{
    const struct sfx_layer layer = sfx_layer_at(&v->g, k);
    const real *c = sfx_cell(v, SFX_LES_STATE, kind.field, i, j, k);
    struct sfx_level_face face = sfx_inner_diffusion(v, kind, &layer, i, j, 0);
    for (int top = 0; top < 2; top++) {
        if (sfx_near_wall(v, top, kind.field, k))
            face.conductance += sfx_near_wall_conductance(v, top, i, j, k);
    }
    return face.flux - face.conductance * ((double)c[layer.up] - c[0]);
}

SFX_INLINE void sfx_add_face_moments(const struct sfx_les_view *v, bool terrain, int i, int j,
                                     int k, double *moments)
{
    double volume_flux = *sfx_cell(v, SFX_LES_FLUX, SFX_LES_W, i, j, k);
    moments[SFX_LES_MOMENT_VOLUME_FLUX] += volume_flux;
    SFX_UNROLL
    for (int field = 0; field <= SFX_LES_THETA; field++) {
        if (field >= v->fields)
            continue;
        const struct sfx_kind kind = {terrain, v->arrays[SFX_LES_EDDY].origin != NULL, field};
        double value = (sfx_observed(v, field, i, j, k - 1) + sfx_observed(v, field, i, j, k)) / 2;
        moments[SFX_LES_MOMENT_FACE_VALUE + field] += value;
        moments[SFX_LES_MOMENT_ADVECTED + field] += volume_flux * value;
        moments[SFX_LES_MOMENT_DIFFUSED + field] += sfx_diffusive_flux(v, kind, i, j, k - 1);
    }
}

SFX_INLINE void sfx_add_boundary_moments(const struct sfx_les_view *v, int top, int i, int j,
                                         double *moments)
{
    SFX_UNROLL
    for (int field = 0; field <= SFX_LES_THETA; field++) {
        if (field < v->fields)
            moments[SFX_LES_MOMENT_DIFFUSED + field] += sfx_boundary_flux(v, top, field, i, j);
    }
}

SFX_INLINE void sfx_add_moments(const struct sfx_les_view *v, bool terrain, int i, int j, int k,
                                double *moments)
{
    if (k < v->g.levels)
        sfx_add_cell_moments(v, terrain, i, j, k, moments);
    if (k == 0 || k == v->g.levels)
        sfx_add_boundary_moments(v, k > 0, i, j, moments);
    else
        sfx_add_face_moments(v, terrain, i, j, k, moments);
}

#endif
