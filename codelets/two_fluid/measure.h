/* The totals over one tile from which the time series are made. */
#ifndef SFX_CODELETS_TWO_FLUID_MEASURE_H
#define SFX_CODELETS_TWO_FLUID_MEASURE_H

#include "codelets/isa.h"
#include "codelets/two_fluid/sides.h"

enum sfx_tf_total {
    SFX_TF_LIQUID_MASS,
    SFX_TF_GAS_MASS,
    SFX_TF_LIQUID_VOLUME,
    SFX_TF_GAS_VOLUME,
    SFX_TF_MOMENTUM_X,
    SFX_TF_MOMENTUM_Y,
    SFX_TF_ENERGY,
    SFX_TF_SUMS,
    SFX_TF_HIGHEST_P = SFX_TF_SUMS,
    SFX_TF_HIGHEST_TENSION, /* -p */
    SFX_TF_SPEED_SQUARED,
    SFX_TF_TOTALS
};

enum {
    SFX_TF_MEASURE_BLOCKS = 1024 /* at most, on a GPU */
};

struct sfx_tf_measure {
    struct sfx_tf_domain domain;
    struct sfx_tile tile;
    int first_total; /* the items before it are zeroed, for the probes */
    struct {
        int state, partials, totals;
    } buffers;
};

SFX_INLINE void sfx_tf_start_totals(sfx_pack *totals)
{
    FOR_UNROLLED (i, SFX_TF_TOTALS)
        totals[i] = sfx_pack_of(i < SFX_TF_SUMS ? 0 : -INFINITY);
}

/* Of a cell in a row of the tile: per unit depth, or that of the whole ring. */
SFX_INLINE double sfx_tf_volume(const struct sfx_tf_measure *m, int row)
{
    const double *spacing = m->domain.spacing;
    double depth = m->domain.axisymmetric ? 2 * M_PI * (m->tile.y0 + row + 0.5) * spacing[1] : 1;
    return spacing[0] * spacing[1] * depth;
}

/* Lanes beyond the row hold zeros, and count for nothing. */
SFX_INLINE void sfx_tf_measure_cell(const struct sfx_tf_fluids *fluids, struct sfx_tf_cell cell,
                                    double volume, sfx_pack *totals)
{
    const sfx_pack zero = sfx_pack_of(0), lowest = sfx_pack_of(-INFINITY);
    sfx_pack rho = sfx_tf_density(cell);
    sfx_pack liquid = sfx_pack_select(cell.signed_rho > 0, sfx_pack_of(volume), zero);
    sfx_pack gas = sfx_pack_select(cell.signed_rho < 0, sfx_pack_of(volume), zero);
    totals[SFX_TF_LIQUID_MASS] += liquid * rho;
    totals[SFX_TF_GAS_MASS] += gas * rho;
    totals[SFX_TF_LIQUID_VOLUME] += liquid;
    totals[SFX_TF_GAS_VOLUME] += gas;
    totals[SFX_TF_MOMENTUM_X] += volume * rho * cell.u;
    totals[SFX_TF_MOMENTUM_Y] += volume * rho * cell.v;
    totals[SFX_TF_ENERGY] += (liquid + gas) * sfx_tf_energy(sfx_tf_law_of(fluids, cell), cell);
    const sfx_pack peaks[] = {sfx_pack_select(rho > 0, cell.p, lowest),
                              sfx_pack_select(rho > 0, -cell.p, lowest),
                              cell.u * cell.u + cell.v * cell.v};
    FOR_UNROLLED (i, SFX_COUNT(peaks))
        totals[SFX_TF_SUMS + i] = sfx_pack_max(totals[SFX_TF_SUMS + i], peaks[i]);
}

typedef void sfx_tf_measure_function(const struct sfx_tf_measure *m, const double *state,
                                     double *totals);
SFX_SIMD_DECLARE(sfx_tf_measure_function, sfx_tf_measure_cells);

extern struct starpu_codelet sfx_tf_measure_codelet;
SFX_C_LINKAGE void sfx_tf_measure_cuda(void *buffers[], void *arguments);

#endif
