/* The smoother's solve along a column:
 *
 *     (sides + below + above) x[k] - below x[k - 1] - above x[k + 1] = r[k].
 *
 * On thin cells `sides` is lost in the rounding of that sum, and the usual pivots cancel. So the
 * elimination carries each pivot's excess over its coupling ahead, a sum of positive terms. It runs
 * from both ends to the middle level, which halves the chain of dependent steps. */
#ifndef SFX_CODELETS_MULTIGRID_LINE_H
#define SFX_CODELETS_MULTIGRID_LINE_H

#include "codelets/les/poisson.h"

/* An eliminated level: x = value + (1 - leak) x_ahead. Zeros before the first. */
struct sfx_mg_front {
    real value, leak;
};

/* The levels on one side of the middle one, in the order of their elimination. */
struct sfx_mg_half {
    int first, step, count;
};

SFX_INLINE int sfx_mg_middle(int levels)
{
    return levels / 2;
}

SFX_INLINE struct sfx_mg_half sfx_mg_half_of(int levels, int upper)
{
    int middle = sfx_mg_middle(levels);
    const struct sfx_mg_half half = {upper ? levels - 1 : 0, upper ? -1 : 1,
                                     upper ? levels - 1 - middle : middle};
    return half;
}

SFX_INLINE real sfx_mg_reciprocal(real x)
{
#ifdef __CUDA_ARCH__
    return __fdividef(1, x); /* a full division would double the length of the chain */
#else
    return 1 / x;
#endif
}

/* `behind` and `ahead` are the couplings to the last level and to the next. */
SFX_INLINE struct sfx_mg_front sfx_mg_eliminate(struct sfx_mg_front last, real r, real sides,
                                                real behind, real ahead)
{
    real excess = sides + behind * last.leak;
    real inverse_pivot = sfx_mg_reciprocal(excess + ahead);
    const struct sfx_mg_front front = {(r + behind * last.value) * inverse_pivot,
                                       excess * inverse_pivot};
    return front;
}

/* x at the middle level. A grid of one column is singular: there x is 0, and this level's equation,
 * which is left with whatever the right-hand side has too much, is dropped. */
SFX_INLINE real sfx_mg_join(struct sfx_mg_front lower, struct sfx_mg_front upper, real r,
                            real sides, real below, real above)
{
    real pivot = sides + below * lower.leak + above * upper.leak;
    return pivot > 0 ? (r + below * lower.value + above * upper.value) / pivot : 0;
}

/* As an increment, so that the small difference across a thin cell is rounded only once. */
SFX_INLINE real sfx_mg_substitute(struct sfx_mg_front front, real ahead)
{
    return ahead + (front.value - front.leak * ahead);
}

#endif
