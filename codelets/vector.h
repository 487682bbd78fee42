/* The widest vector of doubles that a *_simd.c file is being compiled for. */
#ifndef SFX_CODELETS_VECTOR_H
#define SFX_CODELETS_VECTOR_H

#include <string.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "base/portable.h"

#if defined __AVX512F__
#define SFX_LANES 8
#define SFX_INTRINSIC(operation) _mm512_##operation##_pd
#elif defined __AVX2__
#define SFX_LANES 4
#define SFX_INTRINSIC(operation) _mm256_##operation##_pd
#else
#define SFX_LANES 2
#define SFX_INTRINSIC(operation) _mm_##operation##_pd
#endif

typedef double sfx_vector __attribute__((vector_size(SFX_LANES * sizeof(double))));

/* The first `count` lanes, or all if there are fewer; the others are zero. */
SFX_INLINE sfx_vector sfx_vector_load(const double *from, int count)
{
    sfx_vector vector = {0};
    if (count >= SFX_LANES) {
        memcpy(&vector, from, sizeof vector);
        return vector;
    }
    if (count == 1)
        return (sfx_vector){*from};
#if defined __AVX512F__
    return _mm512_maskz_loadu_pd((1 << count) - 1, from);
#else
    for (int lane = 0; lane < count; lane++)
        vector[lane] = from[lane];
    return vector;
#endif
}

SFX_INLINE void sfx_vector_store(double *to, sfx_vector vector, int count)
{
    if (count >= SFX_LANES) {
        memcpy(to, &vector, sizeof vector);
    } else if (count == 1) {
        *to = vector[0];
    } else {
#if defined __AVX512F__
        _mm512_mask_storeu_pd(to, (1 << count) - 1, vector);
#else
        for (int lane = 0; lane < count; lane++)
            to[lane] = vector[lane];
#endif
    }
}

#endif
