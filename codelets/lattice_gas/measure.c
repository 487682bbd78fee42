#include "codelets/lattice_gas/measure.h"

#include <string.h>

static void measure_cpu(void *buffers[], void *arguments)
{
    struct sfx_lg_measure_arguments *a = arguments;
    sfx_lg_find_measured(a, buffers);
    double totals[SFX_LG_TOTALS] = {0};
    SFX_SIMD(sfx_lg_measure_sites)(&a->sites, totals);
    memcpy(totals + SFX_LG_SUPPLIED_MOMENTUM, sfx_buffer(buffers, a->buffers.supplied),
           2 * sizeof(double));
    for (int row = 0; a->sums.values && row < a->sums.tile.rows; row++) {
        for (int column = 0; column < a->sums.tile.columns; column++)
            sfx_lg_measure_cell(&a->sums, row, column, totals + SFX_LG_SAMPLED_MOMENTUM);
    }
    memcpy(sfx_buffer(buffers, a->buffers.totals), totals, sizeof totals);
}

SFX_CODELET(sfx_lg_measure_codelet, "lattice_gas_measure", measure_cpu, sfx_lg_measure_cuda);
