#define SFX_PACKS
#include "codelets/two_fluid/measure.h"

void SFX_SIMD_DEFINE(sfx_tf_measure_cells)(const struct sfx_tf_measure *m, const double *state,
                                           double *totals)
{
    const struct sfx_tile *tile = &m->tile;
    for (int i = 0; i < SFX_TF_TOTALS; i++)
        totals[i] = i < SFX_TF_SUMS ? 0 : -INFINITY;
    for (int row = 0; row < tile->rows; row++) {
        const double *cells = state + sfx_tile_index(tile, row, 0, 0);
        double volume = sfx_tf_volume(m, row);
        sfx_pack in_row[SFX_TF_TOTALS];
        sfx_tf_start_totals(in_row);
        for (int i = 0; i < tile->columns; i += SFX_PACK_WIDTH)
            sfx_tf_measure_cell(&m->domain.fluids,
                                sfx_tf_load(cells + i, tile->pitch, tile->columns - i), volume,
                                in_row);
        FOR_UNROLLED (i, SFX_TF_TOTALS) {
            FOR_UNROLLED (lane, SFX_PACK_WIDTH)
                totals[i] = i < SFX_TF_SUMS ? totals[i] + in_row[i][lane]
                                            : SFX_MAX(totals[i], in_row[i][lane]);
        }
    }
}
