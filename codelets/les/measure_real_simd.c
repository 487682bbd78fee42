#include "codelets/les/measure.h"

/* Neighbouring cells add to totals of their own, which lets the compiler vectorise the sums. */
enum {
    LANES = 64
};

SFX_INLINE void measure_line(const struct sfx_les_view *v, bool terrain, int j, int k,
                             double *lanes)
{
    for (ptrdiff_t first = 0; first < v->g.columns; first += LANES) {
        ptrdiff_t count = SFX_MIN(LANES, v->g.columns - first);
        SFX_INDEPENDENT
        for (ptrdiff_t lane = 0; lane < count; lane++)
            sfx_measure_cell(v, terrain, first + lane, j, k, lanes + lane, LANES);
    }
}

static double combine_lanes(const double *lanes, bool is_sum)
{
    double total = 0;
    for (int lane = 0; lane < LANES; lane++)
        total = is_sum ? total + lanes[lane] : fmax(total, lanes[lane]);
    return total;
}

SFX_CPU_STAGE(sfx_les_measure)
{
    const struct sfx_les_arguments *a = arguments;
    const struct sfx_les_view v = sfx_les_view_of(a, buffers);
    double lanes[SFX_LES_TOTAL_COUNT * LANES] = {0};
    for (int j = 0; j < v.g.rows; j++) {
        for (int i = 0; i < v.g.columns; i++)
            sfx_measure_ground(&v, i, j, lanes, LANES);
        for (int k = 0; k < v.g.levels; k++) {
            if (a->mesh.terrain)
                measure_line(&v, true, j, k, lanes);
            else
                measure_line(&v, false, j, k, lanes);
        }
    }
    for (ptrdiff_t total = 0; total < SFX_LES_TOTAL_COUNT; total++)
        v.totals[total] = combine_lanes(lanes + total * LANES, total < SFX_LES_TOTAL_SUMS);
}
