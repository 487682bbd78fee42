/* The system along z of one horizontal mode, whose eigenvalue is -lambda:
 *     lower (p[k - 1] - p[k]) + upper (p[k + 1] - p[k]) - lambda p[k] = f[k].
 * Elimination upwards leaves p[k] = g[k] + ratio[k] p[k + 1].
 *
 * The usual recurrence for the pivots subtracts nearly equal numbers, and in single precision loses
 * the lambda of the gravest modes. This one only adds: a pivot is upper + excess, where
 *     excess[k] = lambda + lower share[k - 1],    share = excess / pivot. */
#ifndef SFX_CODELETS_FFT_TRIDIAGONAL_H
#define SFX_CODELETS_FFT_TRIDIAGONAL_H

#include "codelets/fft/fft.h"

struct sfx_fft_level {
    real lower, upper;
    real scale; /* of f: its sign, and the normalisation that the transforms leave out */
};

struct sfx_fft_pivot {
    real inverse, share, ratio;
};

SFX_INLINE real sfx_fft_scale(const struct sfx_fft_shape *shape)
{
    return (real)(-1 / ((double)shape->lengths[0] * shape->lengths[1]));
}

SFX_INLINE struct sfx_fft_pivot sfx_fft_pivot_of(struct sfx_fft_level level, real lambda,
                                                 real share_below)
{
    real excess = lambda + level.lower * share_below;
    real pivot = excess + level.upper;
    /* Only the mean of the top level has no pivot. It is pinned to 0, and its equation dropped. */
    real inverse = pivot > 0 ? 1 / pivot : 0;
    const struct sfx_fft_pivot result = {inverse, excess * inverse, level.upper * inverse};
    return result;
}

SFX_INLINE real sfx_fft_eliminate(struct sfx_fft_level level, struct sfx_fft_pivot pivot, real f,
                                  real g_below)
{
    return (level.scale * f + level.lower * g_below) * pivot.inverse;
}

SFX_INLINE real sfx_fft_substitute(real g, real ratio, real p_above)
{
    return g + ratio * p_above;
}

#endif
