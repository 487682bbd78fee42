#define SFX_PACKS
#include "codelets/vlasov/nodes.h"

enum {
    LINE = 8,         /* doubles */
    CACHED = 16 << 10 /* doubles in a block of nodes, over all velocities */
};

/* There are far more planes than a processor follows by itself, so a block of nodes is fetched one
 * plane after another. Returns the block's end. */
SFX_INLINE int fetch_block(const struct sfx_vlasov_state *s, int begin)
{
    int size = sfx_grid_size(s->grid);
    int end = SFX_MIN(begin + SFX_ROUND_UP(CACHED / size, LINE), s->count);
    for (int velocity = 0; velocity < size; velocity++)
        for (int node = begin; node < end; node += LINE)
            __builtin_prefetch(sfx_vlasov_f(s, velocity, node), 0, 2);
    return end;
}

/* Each works on a copy of the arguments, which the compiler knows that no store changes. */
#define DEFINE_TILE(name, function)                                                                \
    void SFX_SIMD_DEFINE(name)(const struct sfx_vlasov_nodes *n)                                   \
    {                                                                                              \
        struct sfx_vlasov_nodes own = *n;                                                          \
        for (int node = 0; node < own.state.count;)                                                \
            for (int end = fetch_block(&own.state, node); node < end; node += SFX_PACK_WIDTH)      \
                function(&own, node);                                                              \
    }

DEFINE_TILE(sfx_vlasov_moments_tile, sfx_vlasov_moments_node)
DEFINE_TILE(sfx_vlasov_accelerate_tile, sfx_vlasov_accelerate_node)
DEFINE_TILE(sfx_vlasov_collide_tile, sfx_vlasov_collide_node)
