/* The operand of the bit-sliced circuits: one word, or on a core a vector of them, where the file
 * that includes this defines SFX_LG_VECTORS first. */
#ifndef SFX_CODELETS_LATTICE_GAS_BITS_H
#define SFX_CODELETS_LATTICE_GAS_BITS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "codelets/lattice_gas/lattice.h"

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

enum {
    SFX_LG_LANES = sizeof(sfx_bits) / 4
};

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

SFX_INLINE bool sfx_any(sfx_bits bits)
{
#if !defined(SFX_LG_VECTORS)
    return bits;
#elif defined(__AVX512F__)
    return _mm512_test_epi32_mask((__m512i)bits, (__m512i)bits);
#else
    uint64_t halves[SFX_LG_LANES / 2];
    uint64_t merged = 0;
    memcpy(halves, &bits, sizeof bits);
    for (int i = 0; i < SFX_LG_LANES / 2; i++)
        merged |= halves[i];
    return merged;
#endif
}

/* All ones where a < b as signed numbers. */
SFX_INLINE sfx_bits sfx_below(sfx_bits a, sfx_bits b)
{
#ifdef SFX_LG_VECTORS
    typedef int32_t numbers __attribute__((vector_size(sizeof(sfx_bits))));
    return (sfx_bits)((numbers)a < (numbers)b);
#else
    return (int32_t)a < (int32_t)b ? ~0U : 0;
#endif
}

/* All ones where they are equal. Both are below 2^31. */
SFX_INLINE sfx_bits sfx_equal(sfx_bits a, uint32_t b)
{
    return ~sfx_below(a & 0, a ^ b);
}

/* Copies `count` numbers from `table + first` on, each lane from its own place. */
SFX_INLINE void sfx_look_up(const int32_t *table, sfx_bits first, int count, sfx_bits *values)
{
    uint32_t firsts[SFX_LG_LANES];
    memcpy(firsts, &first, sizeof firsts);
    for (int lane = 0; lane < SFX_LG_LANES; lane++) {
#ifdef SFX_LG_VECTORS
        __builtin_prefetch(table + firsts[lane] + 32); /* too many streams for a core to follow */
#endif
        for (int k = 0; k < count; k++)
            ((uint32_t *)&values[k])[lane] = table[(size_t)firsts[lane] + k];
    }
}

SFX_INLINE sfx_bits sfx_popcount_bytes(sfx_bits bits)
{
    bits -= bits >> 1 & 0x55555555U;
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
    return (bits + (bits >> 4)) & 0x0f0f0f0fU;
}

SFX_INLINE sfx_bits sfx_popcount_lanes(sfx_bits bits)
{
#ifdef SFX_LG_VECTORS
    return sfx_popcount_bytes(bits) * 0x01010101U >> 24;
#else
    return sfx_popcount(bits);
#endif
}

/* Adds to a count how many of two sites are occupied. */
SFX_INLINE sfx_bits sfx_lg_count_two(sfx_bits count, sfx_bits word, sfx_bits site, sfx_bits other)
{
#if defined(SFX_LG_VECTORS) && defined(__AVX512F__)
    const __m512i one = _mm512_set1_epi32(1), bits = (__m512i)word;
    __m512i sum = (__m512i)count;
    sum = _mm512_mask_add_epi32(sum, _mm512_test_epi32_mask(bits, (__m512i)site), sum, one);
    sum = _mm512_mask_add_epi32(sum, _mm512_test_epi32_mask(bits, (__m512i)other), sum, one);
    return (sfx_bits)sum;
#elif defined(SFX_LG_VECTORS)
    return count - (sfx_bits)(((word & site) != 0) + ((word & other) != 0));
#else
    return count + sfx_popcount(word & (site | other));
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
