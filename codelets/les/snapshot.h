/* The observed fields and their time averages as they are written. The pressure is known only up to
 * a constant, so a first stage, the gauge, finds its volume mean for the second to remove. */
#ifndef SFX_CODELETS_LES_SNAPSHOT_H
#define SFX_CODELETS_LES_SNAPSHOT_H

#include "codelets/les/observed.h"

enum sfx_les_gauge_total {
    SFX_LES_GAUGE_VOLUME,
    SFX_LES_GAUGE_PRESSURE,
    SFX_LES_GAUGE_MEAN_PRESSURE,
    SFX_LES_GAUGE_TOTALS
};

SFX_DECLARE_STAGE(sfx_les_gauge);
SFX_DECLARE_STAGE(sfx_les_snapshot);

struct sfx_snapshot {
    struct sfx_les_view v;
    struct sfx_doubles sums, fields;
    double sums_weight, state_weight; /* in an average */
    double reference_theta;
    bool terrain;
};

static inline struct sfx_snapshot sfx_snapshot_of(const void *arguments, void *buffers[])
{
    const struct sfx_les_arguments *a = (const struct sfx_les_arguments *)arguments;
    const struct sfx_snapshot snapshot = {sfx_les_view_of(a, buffers),
                                          sfx_doubles_of(a, buffers, SFX_LES_SUMS),
                                          sfx_doubles_of(a, buffers, SFX_LES_SNAPSHOT),
                                          a->weights[0],
                                          a->weights[1],
                                          a->physics.reference_theta,
                                          a->mesh.terrain};
    return snapshot;
}

SFX_INLINE double sfx_time_average(const struct sfx_snapshot *s, int field, int i, int j, int k)
{
    return s->sums_weight * *sfx_double_at(&s->v.g, s->sums, field, i, j, k) +
           s->state_weight * sfx_observed(&s->v, field, i, j, k);
}

SFX_INLINE void sfx_gauge_cell(const struct sfx_snapshot *s, int i, int j, int k, double *totals)
{
    int pressure = s->v.fields;
    double volume = sfx_cell_volume(&s->v.g, s->terrain, i, j, k);
    totals[SFX_LES_GAUGE_VOLUME] += volume;
    totals[SFX_LES_GAUGE_PRESSURE] += volume * sfx_observed(&s->v, pressure, i, j, k);
    if (s->sums.items)
        totals[SFX_LES_GAUGE_MEAN_PRESSURE] += volume * sfx_time_average(s, pressure, i, j, k);
}

/* What is added to a field as it is written; `gauge` says which mean the pressure loses. */
SFX_INLINE double sfx_snapshot_offset(const struct sfx_snapshot *s, int field,
                                      enum sfx_les_gauge_total gauge)
{
    if (field == s->v.fields)
        return -s->v.totals[gauge] / s->v.totals[SFX_LES_GAUGE_VOLUME];
    return field == SFX_LES_THETA ? s->reference_theta : 0;
}

SFX_INLINE void sfx_snapshot_cell(const struct sfx_snapshot *s, int field, int i, int j, int k)
{
    *sfx_double_at(&s->v.g, s->fields, field, i, j, k) =
        sfx_observed(&s->v, field, i, j, k) + sfx_snapshot_offset(s, field, SFX_LES_GAUGE_PRESSURE);
    if (s->sums.items)
        *sfx_double_at(&s->v.g, s->fields, s->v.fields + 1 + field, i, j, k) =
            sfx_time_average(s, field, i, j, k) +
            sfx_snapshot_offset(s, field, SFX_LES_GAUGE_MEAN_PRESSURE);
}

#endif
