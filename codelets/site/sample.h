/* The LES's wind at heights above the ground, and its integrals over time. No stage reads a ghost
 * cell, so each works on any state and gives the same bits on any tiling. */
#ifndef SFX_CODELETS_SITE_SAMPLE_H
#define SFX_CODELETS_SITE_SAMPLE_H

#include "codelets/les/geometry.h"
#include "codelets/les/task.h"

/* The first are the state's fields. The speed is horizontal. */
enum sfx_site_moment {
    SFX_SITE_FIELDS = SFX_LES_THETA + 1,
    SFX_SITE_SPEED = SFX_SITE_FIELDS,
    SFX_SITE_SPEED_SQUARED,
    SFX_SITE_MOMENTS
};

/* A value is (1 - share) of that at `level` and `share` of the one above; a velocity is also
 * multiplied by `scale`. A map has a plane of doubles for each of these and each height. */
enum sfx_site_stencil_item {
    SFX_SITE_LEVEL,
    SFX_SITE_SHARE,
    SFX_SITE_SCALE,
    SFX_SITE_STENCIL_ITEMS
};

enum {
    SFX_SITE_TAPS = 4 /* to a probe: the columns around it */
};

struct sfx_site_tap {
    int column, row; /* global */
    double weight;
    double stencil[SFX_SITE_STENCIL_ITEMS];
};

struct sfx_site_arguments {
    struct sfx_les_mesh mesh;
    int fields;
    int count;                         /* of heights, or of probes */
    double sums_weight, state_weight;  /* in the result */
    int state, stencils, sums, result; /* buffers; the last two may be the same */
};

/* Each weighs the sums and the moments of the state: in every column, or at every tap. */
SFX_DECLARE_STAGE(sfx_site_maps);
SFX_DECLARE_STAGE(sfx_site_taps);
/* This tile's share of the fields at every probe. */
SFX_DECLARE_STAGE(sfx_site_probes);

struct sfx_site_view {
    struct sfx_geometry g;
    struct sfx_field state;
    int x0, y0;
    int fields, count;
    double sums_weight, state_weight;
    const void *stencils;
    const double *sums;
    double *result;
};

/* One that every task has. */
static inline void *sfx_site_buffer(void *buffers[], int index)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps addresses as integers
    return (void *)STARPU_VECTOR_GET_PTR(buffers[index]);
}

static inline struct sfx_site_view sfx_site_view_of(const void *arguments, void *buffers[])
{
    const struct sfx_site_arguments *a = (const struct sfx_site_arguments *)arguments;
    const struct sfx_site_view view = {
        sfx_geometry_of(&a->mesh, NULL, NULL),
        sfx_field_of(&a->mesh, sfx_buffer(buffers, a->state), a->fields * a->mesh.levels),
        a->mesh.tile.x0,
        a->mesh.tile.y0,
        a->fields,
        a->count,
        a->sums_weight,
        a->state_weight,
        sfx_site_buffer(buffers, a->stencils),
        (const double *)sfx_site_buffer(buffers, a->sums),
        (double *)sfx_site_buffer(buffers, a->result)};
    return view;
}

/* The stencil's items lie `stride` apart. Without theta, w stands in for it and counts as 0. */
SFX_INLINE void sfx_site_sample(const struct sfx_site_view *v, const double *stencil,
                                ptrdiff_t stride, ptrdiff_t i, int j, double *moments)
{
    /* A core gathers floats only by 32-bit offsets. */
    int level = (int)stencil[SFX_SITE_LEVEL * stride];
    int below = level * v->g.pitch + (int)i;
    int above = SFX_MIN(level + 1, v->g.levels - 1) * v->g.pitch + (int)i;
    double share = stencil[SFX_SITE_SHARE * stride];
    SFX_UNROLL
    for (int field = 0; field < SFX_SITE_FIELDS; field++) {
        const real *row =
            sfx_at(&v->g, v->state, 0, j, SFX_MIN(field, v->fields - 1) * v->g.levels);
        double scale = field == SFX_LES_THETA ? (double)(v->fields - SFX_LES_THETA)
                                              : stencil[SFX_SITE_SCALE * stride];
        moments[field] = scale * ((1 - share) * row[below] + share * row[above]);
    }
    moments[SFX_SITE_SPEED_SQUARED] =
        moments[SFX_LES_U] * moments[SFX_LES_U] + moments[SFX_LES_V] * moments[SFX_LES_V];
    moments[SFX_SITE_SPEED] = sqrt(moments[SFX_SITE_SPEED_SQUARED]);
}

SFX_INLINE void sfx_site_weigh(const struct sfx_site_view *v, ptrdiff_t index, double moment)
{
    v->result[index] = v->sums_weight * v->sums[index] + v->state_weight * moment;
}

SFX_INLINE void sfx_site_map_column(const struct sfx_site_view *v, ptrdiff_t i, int j, int height)
{
    ptrdiff_t columns = v->g.columns;
    ptrdiff_t line = (ptrdiff_t)j * v->count + height;
    const double *stencil = (const double *)v->stencils + line * SFX_SITE_STENCIL_ITEMS * columns;
    double moments[SFX_SITE_MOMENTS];
    sfx_site_sample(v, stencil + i, columns, i, j, moments);
    SFX_UNROLL
    for (int moment = 0; moment < SFX_SITE_MOMENTS; moment++)
        sfx_site_weigh(v, (line * SFX_SITE_MOMENTS + moment) * columns + i, moments[moment]);
}

/* False for a tap in another tile. */
SFX_INLINE bool sfx_site_sample_tap(const struct sfx_site_view *v, const struct sfx_site_tap *tap,
                                    double *moments)
{
    int i = tap->column - v->x0;
    int j = tap->row - v->y0;
    if (i < 0 || i >= v->g.columns || j < 0 || j >= v->g.rows)
        return false;
    sfx_site_sample(v, tap->stencil, 1, i, j, moments);
    return true;
}

/* Only its own tile gives a tap a result other than 0, so adding the tiles' is exact. */
SFX_INLINE void sfx_site_tap(const struct sfx_site_view *v, int tap)
{
    double moments[SFX_SITE_MOMENTS];
    bool is_own = sfx_site_sample_tap(v, (const struct sfx_site_tap *)v->stencils + tap, moments);
    for (int moment = 0; moment < SFX_SITE_MOMENTS; moment++) {
        int index = tap * SFX_SITE_MOMENTS + moment;
        if (is_own)
            sfx_site_weigh(v, index, moments[moment]);
        else
            v->result[index] = 0;
    }
}

SFX_INLINE void sfx_site_probe(const struct sfx_site_view *v, int probe)
{
    const struct sfx_site_tap *taps =
        (const struct sfx_site_tap *)v->stencils + (ptrdiff_t)probe * SFX_SITE_TAPS;
    double *fields = v->result + (ptrdiff_t)probe * v->fields;
    for (int field = 0; field < v->fields; field++)
        fields[field] = 0;
    for (int tap = 0; tap < SFX_SITE_TAPS; tap++) {
        double moments[SFX_SITE_MOMENTS];
        if (!sfx_site_sample_tap(v, &taps[tap], moments))
            continue;
        for (int field = 0; field < v->fields; field++)
            fields[field] += taps[tap].weight * moments[field];
    }
}

#endif
