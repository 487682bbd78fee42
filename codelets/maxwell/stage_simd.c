#define SFX_PACKS
#include "codelets/maxwell/stage.h"

enum {
    MOST_PACKS = 512 / SFX_PACK_WIDTH
};

SFX_INLINE void prefetch_planes(const double *first, size_t pitch, int planes)
{
    FOR_UNROLLED (plane, planes)
        __builtin_prefetch(first + plane * pitch, 0, 2);
}

/* A stage reads more streams than the hardware follows. */
SFX_INLINE void prefetch(const struct sfx_maxwell_stage *s, const struct sfx_maxwell_nodes *n,
                         const struct sfx_maxwell_cell *cell, int dimension, bool curved)
{
    int node = cell->node + n->first;
    prefetch_planes(s->fields + node, s->pitch, SFX_MAXWELL_FIELDS);
    prefetch_planes(s->k + node, s->pitch, SFX_MAXWELL_FIELDS);
    prefetch_planes(s->next + node, s->pitch, SFX_MAXWELL_FIELDS);
    if (curved)
        prefetch_planes(s->plan.numbers + cell->geometry + n->first, n->batch->nodes,
                        SFX_GEOMETRY_VALUES);
    for (int axis = 0; axis < dimension && cell->layer != SFX_NO_LAYER; axis++) {
        size_t at = (size_t)axis * SFX_MAXWELL_FIELDS * s->layer_pitch + cell->layer + n->first;
        if (cell->depths[axis][1] == 0)
            continue;
        prefetch_planes(s->layer + at, s->layer_pitch, SFX_MAXWELL_FIELDS);
        prefetch_planes(s->layer_k + at, s->layer_pitch, SFX_MAXWELL_FIELDS);
    }
    FOR_UNROLLED (axis, dimension)
        if (axis > 0 && n->high[axis] == n->batch->degree[axis] &&
            !(cell->ghost_faces >> (2 * axis + 1) & 1))
            prefetch_planes(s->fields + cell->links[2 * axis + 1] + n->first, s->pitch,
                            SFX_MAXWELL_FIELDS);
}

/* It takes copies, which the compiler knows that no store changes. */
SFX_INLINE void update(struct sfx_maxwell_stage stage, struct sfx_maxwell_batch batch,
                       int dimension, bool curved)
{
    struct sfx_maxwell_nodes packs[MOST_PACKS];
    int count = SFX_CEIL_DIV(batch.nodes, SFX_PACK_WIDTH);
    for (int i = 0; i < count; i++) {
        packs[i] = (struct sfx_maxwell_nodes){&batch, .first = i * SFX_PACK_WIDTH};
        sfx_maxwell_find_places(&stage, &packs[i]);
    }
    for (int index = batch.first; index < batch.first + batch.count; index++)
        for (int i = 0; i < count; i++) {
            struct sfx_maxwell_nodes nodes = packs[i];
            nodes.batch = &batch;
            nodes.cell = &stage.plan.cells[index];
            if (index + 1 < batch.first + batch.count)
                prefetch(&stage, &nodes, nodes.cell + 1, dimension, curved);
            sfx_maxwell_update(&stage, &nodes, dimension, curved);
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
