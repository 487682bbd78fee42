#define SFX_PACKS
#include "codelets/kinetic/relax.h"

/* Each works on a copy of the arguments, which the compiler knows that no store changes. */
#define FOR_RANGE(function, model, dimension)                                                      \
    for (int node = begin; node < end; node += SFX_PACK_WIDTH)                                     \
    function((struct sfx_variant){model, dimension}, &own, node)
#define GAUGE(model, dimension) FOR_RANGE(sfx_kinetic_gauge, model, dimension)
#define RELAX(model, dimension) FOR_RANGE(sfx_kinetic_relax_node, model, dimension)

void SFX_SIMD_DEFINE(sfx_kinetic_gauge_range)(const struct sfx_kinetic_relax *r, int begin, int end)
{
    struct sfx_kinetic_relax own = *r;
    SFX_WITH_VARIANT(own.state.variant, GAUGE);
}

void SFX_SIMD_DEFINE(sfx_kinetic_relax_range)(const struct sfx_kinetic_relax *r, int begin, int end)
{
    struct sfx_kinetic_relax own = *r;
    SFX_WITH_VARIANT(own.state.variant, RELAX);
}
