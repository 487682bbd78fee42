/* The totals behind the time series. */
#ifndef SFX_CODELETS_LES_MEASURE_H
#define SFX_CODELETS_LES_MEASURE_H

#include "codelets/les/observed.h"

enum sfx_les_total {
    /* Integrals over the volume, per area of a column. */
    SFX_LES_TOTAL_VOLUME,
    SFX_LES_TOTAL_ENERGY,
    SFX_LES_TOTAL_U,
    SFX_LES_TOTAL_V,
    SFX_LES_TOTAL_THETA,
    /* Sums over the columns. */
    SFX_LES_TOTAL_FRICTION,
    SFX_LES_TOTAL_HEATING,
    SFX_LES_TOTAL_SUMS,
    /* Maxima. */
    SFX_LES_LARGEST_SPEED_SQUARED = SFX_LES_TOTAL_SUMS,
    SFX_LES_LARGEST_DIVERGENCE,
    SFX_LES_TOTAL_COUNT,
    SFX_LES_TOTAL_MAXIMA = SFX_LES_TOTAL_COUNT - SFX_LES_TOTAL_SUMS
};

SFX_DECLARE_STAGE(sfx_les_measure);

SFX_INLINE void sfx_keep_larger(double *largest, double value)
{
    *largest = value > *largest ? value : *largest;
}

/* (dU/dx + dV/dy + dW/ds) / J */
SFX_INLINE double sfx_measured_divergence(const struct sfx_les_view *v, bool terrain, ptrdiff_t i,
                                          int j, int k)
{
    const struct sfx_layer layer = sfx_layer_at(&v->g, k);
    const real *x = sfx_cell(v, SFX_LES_FLUX, SFX_LES_U, i, j, k);
    const real *y = sfx_cell(v, SFX_LES_FLUX, SFX_LES_V, i, j, k);
    const real *z = sfx_cell(v, SFX_LES_FLUX, SFX_LES_W, i, j, k);
    double is_open_above = layer.up != 0;
    return (((double)x[1] - x[0]) * v->g.inverse_spacing[0] +
            ((double)y[v->arrays[SFX_LES_FLUX].row] - y[0]) * v->g.inverse_spacing[1] +
            (is_open_above * z[layer.up] - z[0]) * layer.inverse_thickness) *
           sfx_column_at(&v->g, terrain, i, j).inverse_stretch;
}

/* These two add to totals that lie `stride` apart. */
SFX_INLINE void sfx_measure_cell(const struct sfx_les_view *v, bool terrain, ptrdiff_t i, int j,
                                 int k, double *totals, ptrdiff_t stride)
{
    double volume = sfx_cell_volume(&v->g, terrain, i, j, k);
    double velocity[3];
    double speed_squared = 0;
    SFX_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        velocity[axis] = *sfx_cell(v, SFX_LES_STATE, axis, i, j, k);
        speed_squared += velocity[axis] * velocity[axis];
    }
    totals[SFX_LES_TOTAL_VOLUME * stride] += volume;
    totals[SFX_LES_TOTAL_ENERGY * stride] += volume * speed_squared / 2;
    totals[SFX_LES_TOTAL_U * stride] += volume * velocity[0];
    totals[SFX_LES_TOTAL_V * stride] += volume * velocity[1];
    /* Without theta this is w, which nobody reads: the loop stays free of branches. */
    totals[SFX_LES_TOTAL_THETA * stride] +=
        volume * *sfx_cell(v, SFX_LES_STATE, v->fields - 1, i, j, k);
    sfx_keep_larger(&totals[SFX_LES_LARGEST_SPEED_SQUARED * stride], speed_squared);
    sfx_keep_larger(&totals[SFX_LES_LARGEST_DIVERGENCE * stride],
                    fabs(sfx_measured_divergence(v, terrain, i, j, k)));
}

SFX_INLINE void sfx_measure_ground(const struct sfx_les_view *v, ptrdiff_t i, int j, double *totals,
                                   ptrdiff_t stride)
{
    totals[SFX_LES_TOTAL_FRICTION * stride] += *sfx_surface(v, 0, SFX_LES_FRICTION_VELOCITY, i, j);
    if (v->fields > SFX_LES_THETA)
        totals[SFX_LES_TOTAL_HEATING * stride] += sfx_boundary_flux(v, 0, SFX_LES_THETA, i, j);
}

#endif
