/* A core takes a row of the ground or the top in batches, with a loop for each kind of surface. */
#include <stdatomic.h>

#include "codelets/les/surface.h"
#include "codelets/sweep.h"

/* Two batches on from column i, in this row or a later one. */
SFX_INLINE void prefetch_batch(const struct sfx_les_view *v, int top, int i, int j)
{
    const int length = SFX_ROUND_UP(v->g.columns, SFX_BATCH);
    const int first = (i + 2 * SFX_BATCH) % length;
    const int row = j + (i + 2 * SFX_BATCH) / length;
    const struct sfx_field walls = v->arrays[SFX_LES_WALL_VALUES];
    for (int column = first; column < first + SFX_BATCH; column += SFX_SWEEP_RUN) {
        for (int item = 0; item < SFX_LES_SURFACE_ITEMS; item++)
            __builtin_prefetch(sfx_surface(v, top, item, column, row));
        for (int field = 0; field < 4; field++)
            __builtin_prefetch(sfx_at(&v->g, walls, column, row, 4 * top + field));
        for (int plane = SFX_LES_MAPPED_Z0; !top && plane < SFX_LES_WALL_PLANES; plane++)
            __builtin_prefetch(sfx_at(&v->g, walls, column, row, plane));
        for (int plane = 0; plane < SFX_LES_GROUND_PLANES; plane++)
            __builtin_prefetch(sfx_at(&v->g, v->g.ground, column, row, plane));
    }
}

SFX_INLINE void update_row(struct sfx_les_view v, struct sfx_end end, bool sloped,
                           enum sfx_les_boundary type, enum sfx_les_heating heating, int j)
{
    end.sloped = sloped;
    end.surface.type = type;
    end.surface.heating = heating;
    for (int i = 0; i < v.g.columns; i += SFX_BATCH) {
        prefetch_batch(&v, end.top, i, j);
        const int count = SFX_MIN(v.g.columns - i, SFX_BATCH);
        struct sfx_similarity law;
        sfx_find_similarity(&v, &end, i, j, count, &law);
        /* Or GCC would carry a load into the next loop, and then not vectorise it. */
        atomic_signal_fence(memory_order_seq_cst);
        SFX_FOR_LANES (lane, count)
            sfx_store_surface(&v, &end, i + lane, j, &law, lane);
    }
}

SFX_INLINE void by_heating(const struct sfx_les_view *v, const struct sfx_end *end, bool sloped,
                           enum sfx_les_boundary type, int j)
{
    if (end->surface.heating == SFX_LES_WALL_THETA)
        update_row(*v, *end, sloped, type, SFX_LES_WALL_THETA, j);
    else if (end->surface.heating == SFX_LES_THETA_GRADIENT)
        update_row(*v, *end, sloped, type, SFX_LES_THETA_GRADIENT, j);
    else
        update_row(*v, *end, sloped, type, SFX_LES_HEAT_FLUX, j);
}

SFX_INLINE void by_type(const struct sfx_les_view *v, const struct sfx_end *end, bool sloped, int j)
{
    if (end->surface.type == SFX_LES_ROUGH)
        by_heating(v, end, sloped, SFX_LES_ROUGH, j);
    else if (end->surface.type == SFX_LES_SLIP)
        by_heating(v, end, sloped, SFX_LES_SLIP, j);
    else
        by_heating(v, end, sloped, SFX_LES_WALL, j);
}

void sfx_update_surface_row(const struct sfx_les_view *v, const struct sfx_end *end, int j)
{
    end->sloped ? by_type(v, end, true, j) : by_type(v, end, false, j);
}
