#define SFX_PACKS
#include "codelets/vlasov/nodes.h"

/* Each works on a copy of the arguments, which the compiler knows that no store changes. */
void SFX_SIMD_DEFINE(sfx_vlasov_moments_tile)(const struct sfx_vlasov_nodes *n)
{
    struct sfx_vlasov_nodes own = *n;
    for (int node = 0; node < own.state.count; node += SFX_PACK_WIDTH)
        sfx_vlasov_moments_node(&own, node);
}

void SFX_SIMD_DEFINE(sfx_vlasov_accelerate_tile)(const struct sfx_vlasov_nodes *n)
{
    struct sfx_vlasov_nodes own = *n;
    for (int node = 0; node < own.state.count; node += SFX_PACK_WIDTH)
        sfx_vlasov_accelerate_node(&own, node);
}

void SFX_SIMD_DEFINE(sfx_vlasov_collide_tile)(const struct sfx_vlasov_nodes *n)
{
    struct sfx_vlasov_nodes own = *n;
    for (int node = 0; node < own.state.count; node += SFX_PACK_WIDTH)
        sfx_vlasov_collide_node(&own, node);
}
