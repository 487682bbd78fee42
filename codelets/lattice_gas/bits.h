/* The operand of the bit-sliced circuits: one word, or on a core a vector of them, where the file
 * that includes this defines SFX_LG_VECTORS first. */
#ifndef SFX_CODELETS_LATTICE_GAS_BITS_H
#define SFX_CODELETS_LATTICE_GAS_BITS_H

#include <stdint.h>

#include "base/portable.h"

#if !defined(SFX_LG_VECTORS)
typedef uint32_t sfx_bits;
#elif defined(__AVX512F__)
#include <immintrin.h>
typedef uint32_t sfx_bits __attribute__((vector_size(64), aligned(4)));
#elif defined(__AVX2__)
typedef uint32_t sfx_bits __attribute__((vector_size(32), aligned(4)));
#else
typedef uint32_t sfx_bits __attribute__((vector_size(16), aligned(4)));
#endif

/* Bitwise `condition ? a : b`. Where that is one instruction it is spelt out, because compilers
 * otherwise merge it with its neighbours into more of them. */
SFX_INLINE sfx_bits sfx_select(sfx_bits condition, sfx_bits a, sfx_bits b)
{
#if defined(__CUDA_ARCH__)
    asm("lop3.b32 %0, %1, %0, %2, 0xca;" : "+r"(a) : "r"(condition), "r"(b));
    return a;
#elif defined(SFX_LG_VECTORS) && defined(__AVX512F__)
    return (sfx_bits)_mm512_ternarylogic_epi32((__m512i)condition, (__m512i)a, (__m512i)b, 0xca);
#else
    return b ^ ((a ^ b) & condition);
#endif
}

/* For each site of a word, the bit of the site `offset` columns away, which at one end lies in the
 * neighbouring word. `last_bit` is that of the last site in the western word of the two. */
SFX_INLINE sfx_bits sfx_lg_gather(sfx_bits word, sfx_bits neighbour, sfx_bits last_bit, int offset)
{
    const sfx_bits one = (word & 0) + 1;
    if (offset < 0)
        return sfx_select(one, neighbour >> last_bit, word << 1);
    if (offset > 0)
        return sfx_select(one << last_bit, neighbour << last_bit, word >> 1);
    return word;
}

#endif
