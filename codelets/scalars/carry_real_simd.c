#include "codelets/scalars/carry.h"

SFX_INLINE void give(struct sfx_scalar_view s, bool terrain, bool subgrid)
{
    for (int j = 0; j < s.v.g.rows; j++) {
        for (int k = 0; k < s.v.g.levels; k++) {
            const struct sfx_layer layer = sfx_layer_at(&s.v.g, k);
            SFX_INDEPENDENT
            for (ptrdiff_t i = 0; i < s.v.g.columns; i++)
                sfx_give_cell(&s, terrain, subgrid, &layer, i, j);
        }
    }
}

SFX_CPU_STAGE(sfx_scalar_give)
{
    const struct sfx_scalar_arguments *a = arguments;
    const struct sfx_scalar_view s = sfx_scalar_view_of(a, buffers);
    sfx_fill_to_give(sfx_fill_ghosts_cpu, a, buffers);
    if (a->les.mesh.terrain)
        a->les.physics.subgrid ? give(s, true, true) : give(s, true, false);
    else
        a->les.physics.subgrid ? give(s, false, true) : give(s, false, false);
    sfx_copy_cpu(sfx_scalar_published(a, buffers, SFX_SCALAR_SIDEWAYS));
}

SFX_INLINE void take_line(const struct sfx_scalar_view *s, bool terrain, bool subgrid, bool emits,
                          int j, int k)
{
    const struct sfx_layer layer = sfx_layer_at(&s->v.g, k);
    SFX_INDEPENDENT
    for (ptrdiff_t i = 0; i < s->v.g.columns; i++)
        sfx_take_cell(s, terrain, subgrid, emits, &layer, i, j);
}

SFX_INLINE void take(struct sfx_scalar_view s, bool terrain, bool subgrid)
{
    for (int j = 0; j < s.v.g.rows; j++) {
        for (int k = 0; k < s.v.g.levels; k++) {
            if (s.arrays[SFX_SCALAR_EMISSION].origin)
                take_line(&s, terrain, subgrid, true, j, k);
            else
                take_line(&s, terrain, subgrid, false, j, k);
        }
        for (int k = s.v.g.levels - 2; k >= 0; k--) {
            SFX_INDEPENDENT
            for (ptrdiff_t i = 0; i < s.v.g.columns; i++)
                sfx_settle_cell(&s, i, j, k);
        }
    }
}

SFX_CPU_STAGE(sfx_scalar_take)
{
    const struct sfx_scalar_arguments *a = arguments;
    const struct sfx_scalar_view s = sfx_scalar_view_of(a, buffers);
    sfx_copy_cpu(sfx_gifts_received(a, buffers));
    if (a->les.mesh.terrain)
        a->les.physics.subgrid ? take(s, true, true) : take(s, true, false);
    else
        a->les.physics.subgrid ? take(s, false, true) : take(s, false, false);
    sfx_copy_cpu(sfx_scalar_published(a, buffers, SFX_SCALAR_VALUE));
}
