#define SFX_PACKS
#include "codelets/maxwell/stage.h"

enum {
    MOST_PACKS = 512 / SFX_PACK_WIDTH
};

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
