#include "codelets/les/average.h"

SFX_CPU_STAGE(sfx_les_average)
{
    const struct sfx_les_arguments *a = arguments;
    const struct sfx_les_view v = sfx_les_view_of(a, buffers);
    const struct sfx_doubles sums = sfx_doubles_of(a, buffers, SFX_LES_SUMS);
    const double weight = a->weights[0];
    for (int j = 0; j < v.g.rows; j++) {
        for (int plane = 0; plane < sums.planes; plane++) {
            int field = plane / v.g.levels;
            int k = plane % v.g.levels;
            SFX_INDEPENDENT
            for (ptrdiff_t i = 0; i < v.g.columns; i++)
                sfx_average_cell(&v, sums, weight, field, i, j, k);
        }
    }
}
