#include "codelets/lattice_gas/measure.h"

void SFX_SIMD_DEFINE(sfx_lg_measure_sites)(const struct sfx_lg_sites *sites, double *totals)
{
    for (int row = 0; row < sites->tile.rows; row++) {
        int in_row[SFX_LG_SITE_TOTALS] = {0};
        for (int column = 0; column < sites->tile.columns; column++)
            sfx_lg_measure_word(sites, row, column, in_row);
        for (int i = 0; i < SFX_LG_SITE_TOTALS; i++)
            totals[i] += in_row[i];
    }
}
