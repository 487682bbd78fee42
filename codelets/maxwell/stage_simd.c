#define SFX_PACKS
#include "codelets/maxwell/prefetch.h"
#include "codelets/maxwell/stage.h"

enum {
    MOST_NODES = 512,
    TURNED_PITCH = MOST_NODES + 72 /* so that the planes fall into different sets of the cache */
};

/* A curved cell's m x E by axis and component, between zeros that a shifted pack may reach. */
struct turned {
    _Alignas(sfx_pack) double values[(1 + 9 + 1) * TURNED_PITCH];
};

SFX_INLINE int turned_place(int axis, int component, int node)
{
    return (1 + 3 * axis + component) * TURNED_PITCH + node;
}

/* The least and the largest of a pack's places along each axis. */
struct span {
    int low[3], high[3];
    unsigned faces; /* a bit for each that the pack touches */
};

SFX_INLINE struct span find_span(const struct sfx_maxwell_stage *s,
                                 const struct sfx_maxwell_nodes *n)
{
    struct span span = {0};
    FOR_UNROLLED (axis, 3) {
        sfx_pack places = sfx_maxwell_table(s, n, SFX_TABLE_PLACE + axis);
        span.low[axis] = span.high[axis] = (int)places[0];
        for (int lane = 1; lane < SFX_PACK_WIDTH && n->first + lane < n->batch->nodes; lane++) {
            span.low[axis] = SFX_MIN(span.low[axis], (int)places[lane]);
            span.high[axis] = SFX_MAX(span.high[axis], (int)places[lane]);
        }
        span.faces |= (unsigned)(span.low[axis] == 0) << 2 * axis;
        span.faces |= (unsigned)(span.high[axis] == n->batch->degree[axis]) << (2 * axis + 1);
    }
    return span;
}

SFX_INLINE void load_metric(const struct sfx_maxwell_stage *s, const struct sfx_maxwell_nodes *n,
                            bool curved, int axis, sfx_pack *m)
{
    FOR_UNROLLED (i, 3)
        m[i] = sfx_maxwell_geometry(s, n, curved, SFX_METRICS + 3 * axis + i);
}

SFX_INLINE void turn_cell(const struct sfx_maxwell_stage *s, struct sfx_maxwell_nodes n,
                          int dimension, struct turned *turned)
{
    for (n.first = 0; n.first < n.batch->nodes; n.first += SFX_PACK_WIDTH) {
        sfx_pack own[SFX_MAXWELL_FIELDS];
        sfx_maxwell_load(s->fields, s->pitch, n.cell->node + n.first, own);
        FOR_UNROLLED (axis, dimension) {
            sfx_pack m[3], values[3] = {own[0], own[1], own[2]};
            load_metric(s, &n, true, axis, m);
            sfx_maxwell_carry(true, m, values);
            FOR_UNROLLED (i, 3)
                sfx_pack_store(turned->values + turned_place(axis, i, n.first), values[i]);
        }
    }
}

/* All lanes shift by the same distance, and those that leave their line have no share. */
SFX_INLINE void find_slopes(const struct sfx_maxwell_stage *s, const struct sfx_maxwell_nodes *n,
                            const struct span *span, const struct turned *turned, bool curved,
                            int axis, sfx_pack *slopes)
{
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS)
        slopes[c] = sfx_pack_of(0);
    for (int shift = -span->high[axis]; shift <= n->batch->degree[axis] - span->low[axis];
         shift++) {
        int away = shift * n->batch->strides[axis];
        sfx_pack share = sfx_maxwell_table(s, n, sfx_slope_row(axis, shift));
        sfx_pack values[SFX_MAXWELL_FIELDS];
        sfx_maxwell_load(s->fields, s->pitch, n->cell->node + n->first + away, values);
        FOR_UNROLLED (i, curved ? 3 : 0)
            values[i] = sfx_pack_load(turned->values + turned_place(axis, i, n->first + away));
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
                            const struct span *span, const struct turned *turned, int dimension,
                            bool curved)
{
    int node = n->cell->node + n->first;
    sfx_pack own[SFX_MAXWELL_FIELDS], sums[SFX_MAXWELL_FIELDS], before[SFX_MAXWELL_FIELDS];
    sfx_maxwell_load(s->fields, s->pitch, node, own);
    FOR_UNROLLED (axis, dimension) {
        struct sfx_maxwell_axis a;
        find_slopes(s, n, span, turned, curved, axis, a.slopes);
        load_metric(s, n, curved, axis, a.m);
        sfx_maxwell_begin_faces(&a, curved);
        bool on_low = span->faces >> 2 * axis & 1, on_high = span->faces >> (2 * axis + 1) & 1;
        if (on_low)
            add_face(s, n, 2 * axis, own, &a);
        if (on_high)
            add_face(s, n, 2 * axis + 1, own, &a);
        if (on_low || on_high)
            sfx_maxwell_penalise(&a, &s->plan.materials[n->cell->material],
                                 sfx_maxwell_geometry(s, n, curved, SFX_INVERSE_AREAS + axis));
        sfx_maxwell_add_axis(s, n, curved, axis, &a, sums);
    }
    sfx_maxwell_recall(s, s->next + node, s->pitch, n->batch->nodes - n->first, before);
    sfx_maxwell_finish(s, n, sfx_maxwell_geometry(s, n, curved, SFX_INVERSE_JACOBIAN), own, before,
                       sums);
}

/* It takes copies, which the compiler knows that no store changes. */
SFX_INLINE void update(struct sfx_maxwell_stage stage, struct sfx_maxwell_batch batch,
                       int dimension, bool curved)
{
    const struct sfx_maxwell_cell *cells = stage.plan.cells + batch.first;
    int packs = SFX_CEIL_DIV(batch.nodes, SFX_PACK_WIDTH);
    int lead = SFX_CEIL_DIV(SFX_MAXWELL_LEAD, batch.nodes);
    struct turned turned = {0};
    struct span spans[MOST_NODES / SFX_PACK_WIDTH];
    for (int i = 0; i < packs; i++)
        spans[i] = find_span(&stage, &(struct sfx_maxwell_nodes){&batch, NULL, i * SFX_PACK_WIDTH});
    for (int index = 0; index < batch.count; index++) {
        struct sfx_maxwell_nodes now = {&batch, &cells[index]};
        struct sfx_maxwell_nodes later = {&batch, &cells[SFX_MIN(index + lead, batch.count - 1)]};
        unsigned cold = sfx_maxwell_cold_faces(later.cell, dimension);
        if (curved)
            turn_cell(&stage, now, dimension, &turned);
        for (int i = 0; i < packs; i++) {
            struct span span = spans[i];
            now.first = later.first = i * SFX_PACK_WIDTH;
            if (stage.pitch > SFX_MAXWELL_CACHED)
                sfx_maxwell_prefetch(&stage, &later, cold & span.faces, dimension, curved);
            update_pack(&stage, &now, &span, &turned, dimension, curved);
        }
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
