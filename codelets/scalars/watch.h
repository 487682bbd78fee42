/* A scalar's time average, snapshot and totals. Each follows the LES's stage of the same name, and
 * has its weights. */
#ifndef SFX_CODELETS_SCALARS_WATCH_H
#define SFX_CODELETS_SCALARS_WATCH_H

#include "codelets/les/measure.h"
#include "codelets/scalars/scalars.h"

/* A reduction has its sums before its maxima. So with `count` scalars it holds the LES's sums, each
 * scalar's mass, the LES's maxima, and each scalar's extremes. */
enum sfx_scalar_extreme {
    SFX_SCALAR_HIGHEST,
    SFX_SCALAR_NEGATED_LOWEST,
    SFX_SCALAR_EXTREMES
};

SFX_INLINE int sfx_scalar_mass_total(int index)
{
    return SFX_LES_TOTAL_SUMS + index;
}

SFX_INLINE int sfx_scalar_extremes_total(int index, int count)
{
    return SFX_LES_TOTAL_COUNT + count + SFX_SCALAR_EXTREMES * index;
}

/* The first scalar moves the maxima from where the LES's stage left them. */
SFX_INLINE void sfx_make_room_for_masses(double *totals, int count)
{
    for (int total = SFX_LES_TOTAL_COUNT - 1; total >= SFX_LES_TOTAL_SUMS; total--)
        totals[total + count] = totals[total];
}

/* Updates the mass per area of a column, then the extremes, which lie `stride` apart. */
SFX_INLINE void sfx_weigh_cell(const struct sfx_scalar_view *s, bool terrain, ptrdiff_t i, int j,
                               int k, double *totals, ptrdiff_t stride)
{
    double value = *sfx_scalar_cell(s, SFX_SCALAR_VALUE, 0, i, j, k);
    totals[0] += value * sfx_cell_volume(&s->v.g, terrain, i, j, k);
    sfx_keep_larger(&totals[(1 + SFX_SCALAR_HIGHEST) * stride], value);
    sfx_keep_larger(&totals[(1 + SFX_SCALAR_NEGATED_LOWEST) * stride], -value);
}

SFX_INLINE void sfx_scalar_average_cell(const struct sfx_scalar_view *s, double weight, ptrdiff_t i,
                                        int j, int k)
{
    *sfx_double_at(&s->v.g, s->sums, 0, i, j, k) +=
        weight * *sfx_scalar_cell(s, SFX_SCALAR_VALUE, 0, i, j, k);
}

struct sfx_scalar_snapshot {
    struct sfx_scalar_view s;
    struct sfx_doubles fields;
    int field, mean_field;
    double sums_weight, state_weight;
};

static inline struct sfx_scalar_snapshot sfx_scalar_snapshot_of(const void *arguments,
                                                                void *buffers[])
{
    const struct sfx_scalar_arguments *a = (const struct sfx_scalar_arguments *)arguments;
    const struct sfx_scalar_snapshot snapshot = {sfx_scalar_view_of(a, buffers),
                                                 sfx_doubles_of(&a->les, buffers, SFX_LES_SNAPSHOT),
                                                 a->field + a->index,
                                                 a->field + a->count + a->index,
                                                 a->les.weights[0],
                                                 a->les.weights[1]};
    return snapshot;
}

SFX_INLINE void sfx_scalar_snapshot_cell(const struct sfx_scalar_snapshot *p, ptrdiff_t i, int j,
                                         int k)
{
    const struct sfx_geometry *g = &p->s.v.g;
    double value = *sfx_scalar_cell(&p->s, SFX_SCALAR_VALUE, 0, i, j, k);
    *sfx_double_at(g, p->fields, p->field, i, j, k) = value;
    if (p->s.sums.items)
        *sfx_double_at(g, p->fields, p->mean_field, i, j, k) =
            p->sums_weight * *sfx_double_at(g, p->s.sums, 0, i, j, k) + p->state_weight * value;
}

#endif
