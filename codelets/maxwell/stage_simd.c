#define SFX_PACKS
#include "codelets/maxwell/stage.h"

enum {
    MOST_PACKS = 512 / SFX_PACK_WIDTH
};

/* The least and the largest of a pack's places along each axis. */
struct span {
    int low[3], high[3];
};

SFX_INLINE struct span find_span(const struct sfx_maxwell_stage *s,
                                 const struct sfx_maxwell_nodes *n)
{
    struct span span;
    FOR_UNROLLED (axis, 3) {
        sfx_pack places = sfx_maxwell_table(s, n, SFX_TABLE_PLACE + axis);
        span.low[axis] = span.high[axis] = (int)places[0];
        for (int lane = 1; lane < SFX_PACK_WIDTH && n->first + lane < n->batch->nodes; lane++) {
            span.low[axis] = SFX_MIN(span.low[axis], (int)places[lane]);
            span.high[axis] = SFX_MAX(span.high[axis], (int)places[lane]);
        }
    }
    return span;
}

SFX_INLINE void load_metric(const struct sfx_maxwell_stage *s, const struct sfx_maxwell_nodes *n,
                            bool curved, int axis, int away, sfx_pack *m)
{
    FOR_UNROLLED (i, 3)
        m[i] = sfx_maxwell_geometry(s, n, curved, SFX_METRICS + 3 * axis + i, away);
}

/* All lanes shift by the same distance, and those that leave their line have no share. */
SFX_INLINE void find_slopes(const struct sfx_maxwell_stage *s, const struct sfx_maxwell_nodes *n,
                            const struct span *span, bool curved, int axis, sfx_pack *slopes)
{
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS)
        slopes[c] = sfx_pack_of(0);
    for (int shift = -span->high[axis]; shift <= n->batch->degree[axis] - span->low[axis];
         shift++) {
        int away = shift * n->batch->strides[axis];
        sfx_pack share = sfx_maxwell_table(s, n, sfx_slope_row(axis, shift));
        sfx_pack values[SFX_MAXWELL_FIELDS], m[3];
        sfx_maxwell_load(s->fields, s->pitch, n->cell->node + n->first + away, values);
        load_metric(s, n, curved, axis, away, m);
        sfx_maxwell_carry(curved, m, values);
        FOR_UNROLLED (c, SFX_MAXWELL_FIELDS)
            slopes[c] += share * values[c];
    }
}

SFX_INLINE void add_face(const struct sfx_maxwell_stage *s, const struct sfx_maxwell_nodes *n,
                         int face, const sfx_pack *own, struct sfx_maxwell_axis *a)
{
    sfx_pack beyond[SFX_MAXWELL_FIELDS];
    struct sfx_maxwell_beyond where = sfx_maxwell_find_beyond(s, n, face);
    sfx_maxwell_load(where.planes, where.pitch, 0, beyond);
    sfx_maxwell_add_face(a, n, face, sfx_maxwell_table(s, n, SFX_TABLE_LIFT + face), own, beyond);
}

SFX_INLINE void update_pack(const struct sfx_maxwell_stage *s, const struct sfx_maxwell_nodes *n,
                            const struct span *span, int dimension, bool curved)
{
    int node = n->cell->node + n->first;
    sfx_pack own[SFX_MAXWELL_FIELDS], sums[SFX_MAXWELL_FIELDS], before[SFX_MAXWELL_FIELDS];
    sfx_maxwell_load(s->fields, s->pitch, node, own);
    FOR_UNROLLED (axis, dimension) {
        struct sfx_maxwell_axis a;
        find_slopes(s, n, span, curved, axis, a.slopes);
        load_metric(s, n, curved, axis, 0, a.m);
        sfx_maxwell_begin_faces(&a, curved);
        bool on_low = span->low[axis] == 0, on_high = span->high[axis] == n->batch->degree[axis];
        if (on_low)
            add_face(s, n, 2 * axis, own, &a);
        if (on_high)
            add_face(s, n, 2 * axis + 1, own, &a);
        if (on_low || on_high)
            sfx_maxwell_penalise(&a, &s->plan.materials[n->cell->material],
                                 sfx_maxwell_geometry(s, n, curved, SFX_INVERSE_AREAS + axis, 0));
        sfx_maxwell_add_axis(s, n, curved, axis, &a, sums);
    }
    sfx_maxwell_recall(s, s->next + node, s->pitch, n->batch->nodes - n->first, before);
    sfx_maxwell_finish(s, n, sfx_maxwell_geometry(s, n, curved, SFX_INVERSE_JACOBIAN, 0), own,
                       before, sums);
}

SFX_INLINE void prefetch_planes(const double *first, size_t pitch, int planes)
{
    FOR_UNROLLED (plane, planes)
        __builtin_prefetch(first + plane * pitch, 0, 2);
}

/* For the next cell, since a stage reads more streams than the hardware follows. */
SFX_INLINE void prefetch(const struct sfx_maxwell_stage *s, const struct sfx_maxwell_nodes *n,
                         const struct span *span, int dimension, bool curved)
{
    const struct sfx_maxwell_cell *cell = n->cell + 1;
    int node = cell->node + n->first;
    prefetch_planes(s->fields + node, s->pitch, SFX_MAXWELL_FIELDS);
    prefetch_planes(s->next + node, s->pitch, SFX_MAXWELL_FIELDS);
    if (curved)
        prefetch_planes(s->plan.numbers + cell->geometry + n->first, n->batch->nodes,
                        SFX_GEOMETRY_VALUES);
    for (int axis = 0; axis < dimension && cell->layer != SFX_NO_LAYER; axis++) {
        size_t at = (size_t)axis * SFX_MAXWELL_FIELDS * s->layer_pitch + cell->layer + n->first;
        if (cell->depths[axis][1] == 0)
            continue;
        prefetch_planes(s->layer + at, s->layer_pitch, SFX_MAXWELL_FIELDS);
        prefetch_planes(s->next_layer + at, s->layer_pitch, SFX_MAXWELL_FIELDS);
    }
    FOR_UNROLLED (axis, dimension)
        if (axis > 0 && span->high[axis] == n->batch->degree[axis] &&
            !(cell->ghost_faces >> (2 * axis + 1) & 1))
            prefetch_planes(s->fields + cell->links[2 * axis + 1] + n->first, s->pitch,
                            SFX_MAXWELL_FIELDS);
}

/* It takes copies, which the compiler knows that no store changes. */
SFX_INLINE void update(struct sfx_maxwell_stage stage, struct sfx_maxwell_batch batch,
                       int dimension, bool curved)
{
    struct span spans[MOST_PACKS];
    int count = SFX_CEIL_DIV(batch.nodes, SFX_PACK_WIDTH);
    for (int i = 0; i < count; i++)
        spans[i] = find_span(&stage, &(struct sfx_maxwell_nodes){&batch, NULL, i * SFX_PACK_WIDTH});
    for (int index = batch.first; index < batch.first + batch.count; index++)
        for (int i = 0; i < count; i++) {
            struct sfx_maxwell_nodes nodes = {&batch, &stage.plan.cells[index], i * SFX_PACK_WIDTH};
            struct span span = spans[i];
            if (index + 1 < batch.first + batch.count)
                prefetch(&stage, &nodes, &span, dimension, curved);
            update_pack(&stage, &nodes, &span, dimension, curved);
        }
}

void SFX_SIMD_DEFINE(sfx_maxwell_update_batch)(const struct sfx_maxwell_stage *stage,
                                               const struct sfx_maxwell_batch *batch, int dimension)
{
    if (dimension == 2 && batch->curved)
        update(*stage, *batch, 2, true);
    else if (dimension == 2)
        update(*stage, *batch, 2, false);
    else if (batch->curved)
        update(*stage, *batch, 3, true);
    else
        update(*stage, *batch, 3, false);
}
