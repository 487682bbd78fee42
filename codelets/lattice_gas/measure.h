/* The totals over one tile from which the time series are made. All are whole numbers. */
#ifndef SFX_CODELETS_LATTICE_GAS_MEASURE_H
#define SFX_CODELETS_LATTICE_GAS_MEASURE_H

#include "codelets/codelet.h"
#include "codelets/lattice_gas/count.h"

/* Momenta take two places, x and then y. */
enum sfx_lg_total {
    SFX_LG_FLUID_SITES,
    SFX_LG_FLUID_MASS,
    SFX_LG_FLUID_MOMENTUM,
    SFX_LG_SOLID_MOMENTUM = SFX_LG_FLUID_MOMENTUM + 2,
    SFX_LG_SITE_TOTALS = SFX_LG_SOLID_MOMENTUM + 2,
    SFX_LG_SUPPLIED_MOMENTUM = SFX_LG_SITE_TOTALS,          /* by the drive, since the start */
    SFX_LG_SAMPLED_MOMENTUM = SFX_LG_SUPPLIED_MOMENTUM + 2, /* summed over the average's samples */
    SFX_LG_TOTALS = SFX_LG_SAMPLED_MOMENTUM + 2
};

struct sfx_lg_measure_arguments {
    struct sfx_lg_sites sites;
    struct sfx_lg_cells sums;
    struct {
        int state, solid, supplied, sums, totals;
    } buffers;
};

static inline void sfx_lg_find_measured(struct sfx_lg_measure_arguments *a, void *buffers[])
{
    a->sites.state = (uint32_t *)sfx_buffer(buffers, a->buffers.state);
    a->sites.solid = (const uint32_t *)sfx_buffer(buffers, a->buffers.solid);
    a->sums.values = (double *)sfx_buffer(buffers, a->buffers.sums);
}

SFX_INLINE void sfx_lg_measure_word(const struct sfx_lg_sites *sites, int row, int column,
                                    int *totals)
{
    uint32_t solid = *sfx_lg_solid_at(sites, row, column);
    uint32_t n[SFX_LG_CHANNELS];
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++) {
        n[channel] = sites->state[sfx_tile_index(&sites->tile, row, channel, column)];
        totals[SFX_LG_FLUID_MASS] += sfx_popcount(n[channel] & ~solid);
    }
    struct sfx_lg_momentum in_fluid = sfx_lg_momentum_on(sites->lattice.model, n, ~solid);
    struct sfx_lg_momentum in_solid = sfx_lg_momentum_on(sites->lattice.model, n, solid);
    totals[SFX_LG_FLUID_SITES] += sfx_popcount(~solid);
    totals[SFX_LG_FLUID_MOMENTUM] += in_fluid.x;
    totals[SFX_LG_FLUID_MOMENTUM + 1] += in_fluid.y;
    totals[SFX_LG_SOLID_MOMENTUM] += in_solid.x;
    totals[SFX_LG_SOLID_MOMENTUM + 1] += in_solid.y;
}

SFX_INLINE void sfx_lg_measure_cell(const struct sfx_lg_cells *sums, int row, int column,
                                    double *momentum)
{
    for (int axis = 0; axis < 2; axis++)
        momentum[axis] +=
            sums->values[sfx_tile_index(&sums->tile, row, SFX_LG_MOMENTUM_X + axis, column)];
}

typedef void sfx_lg_measure_function(const struct sfx_lg_sites *sites, double *totals);
SFX_SIMD_DECLARE(sfx_lg_measure_function, sfx_lg_measure_sites);

extern struct starpu_codelet sfx_lg_measure_codelet;
SFX_C_LINKAGE void sfx_lg_measure_cuda(void *buffers[], void *arguments);

#endif
