#define SFX_PACKS
#include "codelets/vlasov/nodes.h"

/* Each works on a copy of the arguments, which the compiler knows that no store changes. */
#define DEFINE_TILE(name, function)                                                                \
    void SFX_SIMD_DEFINE(name)(const struct sfx_vlasov_nodes *n)                                   \
    {                                                                                              \
        struct sfx_vlasov_nodes own = *n;                                                          \
        for (int node = 0; node < own.state.count; node += SFX_PACK_WIDTH)                         \
            function(&own, node);                                                                  \
    }

DEFINE_TILE(sfx_vlasov_moments_tile, sfx_vlasov_moments_node)
DEFINE_TILE(sfx_vlasov_accelerate_tile, sfx_vlasov_accelerate_node)
DEFINE_TILE(sfx_vlasov_collide_tile, sfx_vlasov_collide_node)
