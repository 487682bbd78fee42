/* The pressure's fluxes through a cell's faces, and the Poisson operator that is their divergence.
 * The corrector subtracts these same fluxes, so what the solver leaves is all the divergence there
 * is. A flux is per unit of horizontal area or of level height; none crosses the ground or the top.
 * At side walls, ghosts that mirror the pressure give no flux either.
 *
 * The pressure is an array of SFX_POTENTIAL, which the including file may define as float. */
#ifndef SFX_CODELETS_LES_POISSON_H
#define SFX_CODELETS_LES_POISSON_H

#include "codelets/les/geometry.h"

#ifndef SFX_POTENTIAL
#define SFX_POTENTIAL real
#endif

/* Through the face before the cell at `p`, along a horizontal axis. */
SFX_INLINE real sfx_side_gradient(const struct sfx_geometry *g, bool terrain, int axis,
                                  struct sfx_side_face face, const struct sfx_layer *layer,
                                  const SFX_POTENTIAL *p, int row)
{
    int a = sfx_stride(axis, row);
    real along = ((real)p[0] - (real)p[-a]) * g->inverse_spacing[axis];
    if (!terrain)
        return along;
    real vertical = SFX_FACE_DIFFERENCE(p, -a, layer->up, layer->down) * layer->inverse_span;
    return face.stretch * along - face.slope * layer->decay * vertical;
}

/* The factor of the vertical difference in the flux through the face below (0) or above (1). */
SFX_INLINE real sfx_conductance(bool terrain, struct sfx_column column,
                                const struct sfx_layer *layer, int above)
{
    if (!terrain)
        return layer->inverse_gap[above];
    real decay = layer->face_decay[above];
    real slope_squared = column.slope[0] * column.slope[0] + column.slope[1] * column.slope[1];
    return (1 + slope_squared * decay * decay) * column.inverse_stretch * layer->inverse_gap[above];
}

/* The rest of that flux, from the slope of the face. `other` leads to the cell beyond it. */
SFX_INLINE real sfx_slope_gradient(const struct sfx_geometry *g, struct sfx_column column,
                                   real decay, const SFX_POTENTIAL *p, int row, int other)
{
    return -decay / 2 *
           (column.slope[0] * g->inverse_spacing[0] * SFX_FACE_DIFFERENCE(p, other, 1, -1) +
            column.slope[1] * g->inverse_spacing[1] * SFX_FACE_DIFFERENCE(p, other, row, -row));
}

/* Upwards through the face below (0) or above (1) the cell at `p`. */
SFX_INLINE real sfx_level_gradient(const struct sfx_geometry *g, bool terrain,
                                   struct sfx_column column, const struct sfx_layer *layer,
                                   int above, const SFX_POTENTIAL *p, int row)
{
    int other = above ? layer->up : layer->down;
    real rise = above ? (real)p[other] - (real)p[0] : (real)p[0] - (real)p[other];
    real flux = sfx_conductance(terrain, column, layer, above) * rise;
    if (terrain)
        flux += sfx_slope_gradient(g, column, other ? layer->face_decay[above] : 0, p, row, other);
    return flux;
}

/* J times the Laplacian at cell (i, j), to which `p` points. */
SFX_INLINE real sfx_poisson(const struct sfx_geometry *g, bool terrain,
                            const struct sfx_layer *layer, ptrdiff_t i, int j,
                            const SFX_POTENTIAL *p, int row)
{
    struct sfx_column column = sfx_column_at(g, terrain, i, j);
    real sum = (sfx_level_gradient(g, terrain, column, layer, 1, p, row) -
                sfx_level_gradient(g, terrain, column, layer, 0, p, row)) *
               layer->inverse_thickness;
    SFX_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        struct sfx_side_face before = sfx_side_face_at(g, terrain, axis, i, j);
        struct sfx_side_face after = sfx_side_face_at(g, terrain, axis, i + 1 - axis, j + axis);
        sum += (sfx_side_gradient(g, terrain, axis, after, layer, p + sfx_stride(axis, row), row) -
                sfx_side_gradient(g, terrain, axis, before, layer, p, row)) *
               g->inverse_spacing[axis];
    }
    return sum;
}

#endif
