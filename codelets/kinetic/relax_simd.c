#define SFX_PACKS
#include "codelets/kinetic/relax.h"

static void find_range(const double *values, int count, double *least, double *most)
{
    sfx_pack low = sfx_pack_load(values), high = low;
    for (int i = SFX_PACK_WIDTH; i < count; i += SFX_PACK_WIDTH) {
        low = sfx_pack_min(low, sfx_pack_load(values + i));
        high = sfx_pack_max(high, sfx_pack_load(values + i));
    }
    *least = low[0];
    *most = high[0];
    for (int lane = 1; lane < SFX_PACK_WIDTH; lane++) {
        *least = SFX_MIN(*least, low[lane]);
        *most = SFX_MAX(*most, high[lane]);
    }
}

SFX_INLINE void relax(struct sfx_variant v, const struct sfx_kinetic_relax *r, int begin,
                      int middle, int end)
{
    for (int i = 0; begin + i < middle || middle + i < end; i += SFX_PACK_WIDTH) {
        if (middle + i < end)
            sfx_kinetic_gauge(v, r, middle + i);
        if (begin + i < middle)
            sfx_kinetic_relax_node(v, r, begin + i);
    }
}

void SFX_SIMD_DEFINE(sfx_kinetic_relax_range)(const struct sfx_kinetic_relax *r, int begin,
                                              int middle, int end, struct sfx_gauged_range *range)
{
    struct sfx_kinetic_relax own = *r; /* which no store can change */
#define RELAX(model, dimension)                                                                    \
    relax((struct sfx_variant){model, dimension}, &own, begin, middle, end)
    SFX_WITH_VARIANT(own.state.variant, RELAX);
    for (int k = 0; k < 2 && middle < end; k++)
        find_range(sfx_gauged(r, k, middle), end - middle, &range->least[k], &range->most[k]);
}
