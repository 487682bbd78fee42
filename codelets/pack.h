/* Arithmetic that is written once for one node and for a vector of them. A *_simd.c file defines
 * SFX_PACKS before its first include; everywhere else, GPUs included, a pack is one double. */
#ifndef SFX_CODELETS_PACK_H
#define SFX_CODELETS_PACK_H

#include <math.h>
#include <stdbool.h>

#include "base/portable.h"

#ifdef SFX_PACKS
#include "codelets/vector.h"
typedef sfx_vector sfx_pack;
#define SFX_PACK_WIDTH SFX_LANES
#define SFX_PACK_LANE(pack, lane) (pack)[lane]
#else
typedef double sfx_pack;
#define SFX_PACK_WIDTH 1
#define SFX_PACK_LANE(pack, lane) (pack)
#endif

/* Defines a function whose result has `expression` in each lane. */
#define SFX_PACK_FUNCTION(name, parameters, expression)                                            \
    SFX_INLINE sfx_pack name parameters                                                            \
    {                                                                                              \
        sfx_pack result;                                                                           \
        for (int lane = 0; lane < SFX_PACK_WIDTH; lane++)                                          \
            SFX_PACK_LANE(result, lane) = (expression);                                            \
        return result;                                                                             \
    }

SFX_PACK_FUNCTION(sfx_pack_sqrt, (sfx_pack a), sqrt(SFX_PACK_LANE(a, lane)))

/* In a long function, GCC would not put the lanes of these three together again. */
SFX_INLINE sfx_pack sfx_pack_of(double value)
{
    const sfx_pack zero = {0};
    return value - zero;
}

#if defined SFX_PACKS && defined __SSE2__
SFX_INLINE sfx_pack sfx_pack_min(sfx_pack a, sfx_pack b)
{
    return SFX_INTRINSIC(min)(a, b);
}

SFX_INLINE sfx_pack sfx_pack_max(sfx_pack a, sfx_pack b)
{
    return SFX_INTRINSIC(max)(a, b);
}
#else
SFX_PACK_FUNCTION(sfx_pack_min, (sfx_pack a, sfx_pack b),
                  SFX_MIN(SFX_PACK_LANE(a, lane), SFX_PACK_LANE(b, lane)))
SFX_PACK_FUNCTION(sfx_pack_max, (sfx_pack a, sfx_pack b),
                  SFX_MAX(SFX_PACK_LANE(a, lane), SFX_PACK_LANE(b, lane)))
#endif

SFX_INLINE sfx_pack sfx_pack_if_positive(sfx_pack test, sfx_pack yes, sfx_pack no)
{
#ifdef SFX_PACKS
    __typeof__(test > 0) mask = test > 0;
    return (sfx_pack)(((__typeof__(mask))yes & mask) | ((__typeof__(mask))no & ~mask));
#else
    return test > 0 ? yes : no;
#endif
}

SFX_INLINE bool sfx_pack_any_positive(sfx_pack a)
{
#if defined SFX_PACKS && defined __AVX512F__
    return _mm512_cmp_pd_mask(a, sfx_pack_of(0), _CMP_GT_OQ) != 0;
#else
    bool any = false;
    for (int lane = 0; lane < SFX_PACK_WIDTH; lane++)
        any |= SFX_PACK_LANE(a, lane) > 0;
    return any;
#endif
}

/* The first `count` lanes, or all if there are fewer. */
SFX_INLINE sfx_pack sfx_pack_load_some(const double *from, int count)
{
#ifdef SFX_PACKS
    return sfx_vector_load(from, count);
#else
    (void)count;
    return *from;
#endif
}

SFX_INLINE void sfx_pack_store_some(double *to, sfx_pack pack, int count)
{
#ifdef SFX_PACKS
    sfx_vector_store(to, pack, count);
#else
    (void)count;
    *to = pack;
#endif
}

SFX_INLINE sfx_pack sfx_pack_load(const double *from)
{
    return sfx_pack_load_some(from, SFX_PACK_WIDTH);
}

SFX_INLINE void sfx_pack_store(double *to, sfx_pack pack)
{
    sfx_pack_store_some(to, pack, SFX_PACK_WIDTH);
}

/* For a loop that walks more planes than a processor follows by itself: asks for what lies some
 * packs after `place`. A burst of such requests would be dropped, so each goes beside its load. */
SFX_INLINE void sfx_pack_prefetch(const double *place)
{
#ifdef SFX_PACKS
    const int ahead = 32;
    __builtin_prefetch(place + ahead, 0, 2);
#else
    (void)place;
#endif
}

SFX_INLINE sfx_pack sfx_pack_stream(const double *from)
{
    sfx_pack_prefetch(from);
    return sfx_pack_load(from);
}

/* Loops whose bounds the compiler knows, so that their arrays live in registers. */
// NOLINTBEGIN(bugprone-macro-parentheses): `i` is declared here
#define FOR_UNROLLED(i, count)                                                                     \
    SFX_UNROLL_ALL for (int i = 0, i##_end = (count); (i) < i##_end; (i)++)
// NOLINTEND(bugprone-macro-parentheses)

SFX_INLINE sfx_pack sfx_pack_dot(const sfx_pack *a, const sfx_pack *b, int count)
{
    sfx_pack sum = a[0] * b[0];
    FOR_UNROLLED (i, count - 1)
        sum += a[i + 1] * b[i + 1];
    return sum;
}

#endif
