/* Choices between packs. Comparing two packs gives a mask, and masks combine with & and |. */
#ifndef SFX_CODELETS_PACK_MASK_H
#define SFX_CODELETS_PACK_MASK_H

#include <stdbool.h>
#include <stdint.h>

#include "codelets/pack.h"

#ifdef SFX_PACKS
typedef int64_t sfx_mask_pack __attribute__((vector_size(sizeof(sfx_pack))));
#else
typedef bool sfx_mask_pack;
#endif

SFX_INLINE sfx_pack sfx_pack_select(sfx_mask_pack mask, sfx_pack yes, sfx_pack no)
{
#ifdef SFX_PACKS
    return (sfx_pack)((mask & (sfx_mask_pack)yes) | (~mask & (sfx_mask_pack)no));
#else
    return mask ? yes : no;
#endif
}

SFX_INLINE sfx_pack sfx_pack_abs(sfx_pack a)
{
#ifdef SFX_PACKS
    return (sfx_pack)((sfx_mask_pack)a & INT64_MAX);
#else
    return fabs(a);
#endif
}

#endif
