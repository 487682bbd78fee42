#include "codelets/scalars/watch.h"

/* Neighbouring cells have totals of their own, which lets the compiler vectorise the sums. */
enum {
    LANES = 64
};

SFX_CPU_STAGE(sfx_scalar_average)
{
    const struct sfx_scalar_arguments *a = arguments;
    const struct sfx_scalar_view s = sfx_scalar_view_of(a, buffers);
    const double weight = a->les.weights[0];
    for (int j = 0; j < s.v.g.rows; j++) {
        for (int k = 0; k < s.v.g.levels; k++) {
            SFX_INDEPENDENT
            for (ptrdiff_t i = 0; i < s.v.g.columns; i++)
                sfx_scalar_average_cell(&s, weight, i, j, k);
        }
    }
}

SFX_CPU_STAGE(sfx_scalar_snapshot)
{
    const struct sfx_scalar_snapshot p = sfx_scalar_snapshot_of(arguments, buffers);
    for (int j = 0; j < p.s.v.g.rows; j++) {
        for (int k = 0; k < p.s.v.g.levels; k++) {
            SFX_INDEPENDENT
            for (ptrdiff_t i = 0; i < p.s.v.g.columns; i++)
                sfx_scalar_snapshot_cell(&p, i, j, k);
        }
    }
}

SFX_INLINE void weigh(struct sfx_scalar_view s, bool terrain, double *lanes)
{
    for (int line = 0; line < s.v.g.rows * s.v.g.levels; line++) {
        for (ptrdiff_t first = 0; first < s.v.g.columns; first += LANES) {
            ptrdiff_t count = SFX_MIN(LANES, s.v.g.columns - first);
            SFX_INDEPENDENT
            for (ptrdiff_t lane = 0; lane < count; lane++)
                sfx_weigh_cell(&s, terrain, first + lane, line / s.v.g.levels, line % s.v.g.levels,
                               lanes + lane, LANES);
        }
    }
}

SFX_CPU_STAGE(sfx_scalar_measure)
{
    const struct sfx_scalar_arguments *a = arguments;
    const struct sfx_scalar_view s = sfx_scalar_view_of(a, buffers);
    double lanes[(1 + SFX_SCALAR_EXTREMES) * LANES];
    for (int item = 0; item < SFX_COUNT(lanes); item++)
        lanes[item] = item < LANES ? 0 : -INFINITY;
    a->les.mesh.terrain ? weigh(s, true, lanes) : weigh(s, false, lanes);

    if (a->index == 0)
        sfx_make_room_for_masses(s.v.totals, a->count);
    double *mass = s.v.totals + sfx_scalar_mass_total(a->index);
    double *extremes = s.v.totals + sfx_scalar_extremes_total(a->index, a->count);
    *mass = 0;
    extremes[SFX_SCALAR_HIGHEST] = extremes[SFX_SCALAR_NEGATED_LOWEST] = -INFINITY;
    for (int lane = 0; lane < LANES; lane++) {
        *mass += lanes[lane];
        for (int extreme = 0; extreme < SFX_SCALAR_EXTREMES; extreme++)
            sfx_keep_larger(&extremes[extreme], lanes[(1 + extreme) * LANES + lane]);
    }
}
