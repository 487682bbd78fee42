/* Keyed random numbers: pure functions of a seed, a step and a global position, so that no result
 * depends on how the work is divided. */
#ifndef SFX_BASE_RANDOM_H
#define SFX_BASE_RANDOM_H

#include <stdint.h>

#include "base/portable.h"

/* The SplitMix64 finaliser: a bijection in which every input bit reaches every output bit. */
SFX_INLINE uint64_t sfx_mix64(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

/* The key of branch `index` of `key`. */
SFX_INLINE uint64_t sfx_key(uint64_t key, uint64_t index)
{
    return sfx_mix64(sfx_mix64(key) + (index + 1) * 0x9e3779b97f4a7c15U);
}

/* Turns a 32-bit position, or a vector of them, into 32 random bits. */
#define SFX_SCRAMBLE(x, key)                                                                       \
    do {                                                                                           \
        (x) = (x)*0x9e3779b1U + (uint32_t)(key);                                                   \
        (x) = ((x) ^ (x) >> 16) * 0x21f0aaadU + (uint32_t)((key) >> 32);                           \
        (x) = ((x) ^ (x) >> 15) * 0x735a2d97U;                                                     \
        (x) ^= (x) >> 15;                                                                          \
    } while (0)

SFX_INLINE uint32_t sfx_random32(uint64_t key, uint32_t position)
{
    SFX_SCRAMBLE(position, key);
    return position;
}

/* Uniform in -1..1. */
SFX_INLINE double sfx_noise(uint64_t key, uint64_t position)
{
    return (double)(sfx_key(key, position) >> 11) * 0x1p-52 - 1;
}

#endif
