#include "codelets/lattice_gas/draw.h"

#include "base/random.h"
#include "codelets/lattice_gas/lattice.h"

void SFX_SIMD_DEFINE(sfx_lg_draw)(uint64_t key, int x, const uint32_t *odds, int count,
                                  uint32_t *words)
{
    for (int word = 0; word < count; word++, x += SFX_LG_WORD, odds += SFX_LG_WORD) {
        uint32_t bits = 0;
        for (int bit = 0; bit < SFX_LG_WORD; bit++)
            bits |= (uint32_t)(sfx_random32(key, x + bit) < odds[bit]) << bit;
        words[word] = bits;
    }
}
