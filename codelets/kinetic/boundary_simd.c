#define SFX_PACKS
#include "codelets/kinetic/boundary.h"

static int lanes_at(const struct sfx_kinetic_boundary_arguments *b, int index)
{
    const struct sfx_kinetic_face *faces = b->faces + index;
    int lanes = 1, most = SFX_MIN(b->traces.count - index, SFX_PACK_WIDTH);
    while (lanes < most && faces[lanes].type == faces->type &&
           faces[lanes].is_mirror == faces->is_mirror)
        lanes++;
    return lanes;
}

SFX_INLINE void reflect_all(struct sfx_variant v, const struct sfx_kinetic_boundary_arguments *b)
{
    for (int index = 0, lanes = 0; index < b->traces.count; index += lanes) {
        lanes = lanes_at(b, index);
        sfx_kinetic_reflect(v, b, index, lanes);
    }
}

void SFX_SIMD_DEFINE(sfx_kinetic_reflect_all)(const struct sfx_kinetic_boundary_arguments *b)
{
    const struct sfx_kinetic_boundary_arguments own = *b; /* which no store can change */
#define REFLECT(model, dimension) reflect_all((struct sfx_variant){model, dimension}, &own)
    SFX_WITH_VARIANT(own.state.variant, REFLECT);
}
