#define SFX_PACKS
#include "codelets/kinetic/boundary.h"

static int lanes_at(const struct sfx_kinetic_boundary_arguments *b, int index)
{
    int lanes = 1, most = SFX_MIN(b->traces.count - index, SFX_PACK_WIDTH);
    while (lanes < most && b->faces[index + lanes].type == b->faces[index].type)
        lanes++;
    return lanes;
}

/* There are more planes than a processor follows by itself. */
SFX_INLINE void prefetch(const struct sfx_kinetic_boundary_arguments *b, struct sfx_kinetic_shape s,
                         int index)
{
    const int ahead = 24;
    size_t count = b->traces.count, at = SFX_MIN(index + ahead, b->traces.count - 1);
    for (int plane = 0, moving = 0; plane < sfx_plane_count(s); plane++) {
        if (!b->traces.planes[plane])
            continue;
        __builtin_prefetch(b->traces.planes[plane] + at, 0, 2);
        __builtin_prefetch(b->inflow + moving * count + at, 1, 2);
        if (b->change)
            __builtin_prefetch(b->change + moving * count + at, 1, 2);
        moving++;
    }
}

SFX_INLINE void reflect_all(struct sfx_variant v, const struct sfx_kinetic_boundary_arguments *b)
{
    for (int index = 0, lanes = 0; index < b->traces.count; index += lanes) {
        lanes = lanes_at(b, index);
        prefetch(b, sfx_model_shape(v), index);
        sfx_kinetic_reflect(v, b, index, lanes);
    }
}

void SFX_SIMD_DEFINE(sfx_kinetic_reflect_all)(const struct sfx_kinetic_boundary_arguments *b)
{
    const struct sfx_kinetic_boundary_arguments own = *b; /* which no store can change */
#define REFLECT(model, dimension) reflect_all((struct sfx_variant){model, dimension}, &own)
    SFX_WITH_VARIANT(own.state.variant, REFLECT);
}
