/* What the stages of the open sides do on one face.
 *
 * The velocity through every open face is settled before the pressure is solved for, and adds up to
 * nothing. To the pressure an open side is therefore a wall, and any preconditioner applies.
 *
 * An outflow extrapolates linearly. The last cell's advection is then upwind, which is the
 * convective condition at the local velocity, and needs no memory of its own. */
#ifndef SFX_CODELETS_OPEN_FACES_H
#define SFX_CODELETS_OPEN_FACES_H

#include "codelets/open/gusts.h"

/* From the cell before the last to the last. */
SFX_INLINE real sfx_outward_difference(const struct sfx_patch_view *v, int field, int k, int along)
{
    return *sfx_patch_cell(v, field, k, along, 0) - *sfx_patch_cell(v, field, k, along, 1);
}

SFX_INLINE void sfx_propose_inflow(const struct sfx_patch_view *v, int k, int along, double *totals)
{
    real deviation = sfx_patch_given(v, SFX_OPEN_DEVIATION, k, along);
    for (int field = 0; field < 3; field++)
        *sfx_patch_value(v, field, k, along) =
            sfx_patch_given(v, field, k, along) +
            (v->modes ? deviation * sfx_gust(v, field, k, along) : 0);
    double area = sfx_patch_area(v, k, along);
    double mean = sfx_patch_given(v, v->axis, k, along);
    double gust = *sfx_patch_value(v, v->axis, k, along) - mean;
    totals[SFX_OPEN_NET_FLUX] += sfx_open_inward(v->a.side) * area * mean;
    totals[SFX_OPEN_GUST_FLUX] += sfx_open_inward(v->a.side) * area * gust;
    totals[SFX_OPEN_GUST_WEIGHT] += area * deviation;
}

/* Fluid that extrapolation drew in would bring energy that feeds on itself. */
SFX_INLINE void sfx_propose_outflow(const struct sfx_patch_view *v, int k, int along,
                                    double *totals)
{
    const real inward = (real)sfx_open_inward(v->a.side);
    real extrapolated =
        *sfx_patch_cell(v, v->axis, k, along, 0) + sfx_outward_difference(v, v->axis, k, along) / 2;
    real entering = SFX_MIN(inward * extrapolated, (real)0);
    *sfx_patch_value(v, v->axis, k, along) = inward * entering;
    double area = sfx_patch_area(v, k, along);
    totals[SFX_OPEN_NET_FLUX] += area * entering;
    totals[SFX_OPEN_OUTFLOW_AREA] += area;
}

/* Gusts carry no net flux, which would shake the whole domain. Outflows share what is left. */
SFX_INLINE void sfx_balance_face(const struct sfx_patch_view *v, int k, int along)
{
    const double *totals = v->totals;
    double excess = 0;
    if (!v->a.inflow)
        excess = totals[SFX_OPEN_NET_FLUX] / totals[SFX_OPEN_OUTFLOW_AREA];
    else if (totals[SFX_OPEN_GUST_WEIGHT] > 0)
        excess = sfx_patch_given(v, SFX_OPEN_DEVIATION, k, along) * totals[SFX_OPEN_GUST_FLUX] /
                 totals[SFX_OPEN_GUST_WEIGHT];
    real *value = sfx_patch_value(v, v->axis, k, along);
    *value = (real)(*value - sfx_open_inward(v->a.side) * excess);
    *sfx_patch_offset(v, v->axis, k, along) = 2 * *value;
}

/* The corrector stopped the flow at the side; this is the cell's half of letting it through. */
SFX_INLINE void sfx_release_cell(const struct sfx_patch_view *v, int k, int along)
{
    *sfx_patch_cell(v, v->axis, k, along, 0) += *sfx_patch_value(v, v->axis, k, along) / 2;
}

/* The state's mirror is odd at an inflow and even at an outflow. */
SFX_INLINE void sfx_set_inflow_ghost(const struct sfx_patch_view *v, int field, int k, int along)
{
    real value = field == SFX_LES_THETA ? sfx_patch_given(v, field, k, along)
                                        : *sfx_patch_value(v, field, k, along);
    *sfx_patch_offset(v, field, k, along) = 2 * value;
}

SFX_INLINE void sfx_set_outflow_ghost(const struct sfx_patch_view *v, int field, int k, int along)
{
    bool leaves = (real)sfx_open_inward(v->a.side) * *sfx_patch_cell(v, v->axis, k, along, 0) < 0;
    real difference = sfx_outward_difference(v, field, k, along);
    *sfx_patch_offset(v, field, k, along) = leaves ? difference : 0;
}

/* Extrapolation at a patch's ends needs the cells of the neighbouring tiles. */
static inline void sfx_fill_patch_ends(sfx_fill_function *fill, const struct sfx_open_arguments *a,
                                       void *buffers[])
{
    const struct sfx_mirror even = {{{false}}, NULL};
    fill(&a->mesh, &a->edges, &even, a->fields, sfx_buffer(buffers, a->buffers[SFX_OPEN_CELLS]),
         buffers);
}

#endif
