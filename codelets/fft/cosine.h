/* The cosine transform of n complex numbers by a Fourier transform of n, where a line with its
 * mirror image would take one of 2 n. With V the transform of the even cells followed by the odd
 * ones backwards, and t = exp(-i pi m / 2 n),
 *     C(m) = t V(m) + conj(t) V(n - m),    2 V(m) = conj(t) (C(m) - i C(n - m)),
 * where V(n) = V(0) and C(n) = 0. Of real numbers, 2 t V(m) = C(m) - i C(n - m) holds a pair. */
#ifndef SFX_CODELETS_FFT_COSINE_H
#define SFX_CODELETS_FFT_COSINE_H

#include "codelets/real.h"

/* Where cell j of n goes before the Fourier transform. */
SFX_INLINE ptrdiff_t sfx_cosine_place(ptrdiff_t j, ptrdiff_t n)
{
    return j % 2 ? n - 1 - j / 2 : j / 2;
}

SFX_INLINE void sfx_cosine_from_fourier(const real *restrict t, const real *restrict v, ptrdiff_t n,
                                        real *restrict c)
{
    c[0] = 2 * v[0];
    c[1] = 2 * v[1];
    for (ptrdiff_t m = 2; m < 2 * n; m += 2) {
        const real *opposite = v + 2 * n - m;
        c[m] = t[m] * (v[m] + opposite[0]) - t[m + 1] * (v[m + 1] - opposite[1]);
        c[m + 1] = t[m] * (v[m + 1] + opposite[1]) + t[m + 1] * (v[m] - opposite[0]);
    }
}

/* Gives 2 V, so that the way there and back multiplies by 2 n, as with the mirror image. */
SFX_INLINE void sfx_fourier_from_cosine(const real *restrict t, const real *restrict c, ptrdiff_t n,
                                        real *restrict v)
{
    v[0] = c[0];
    v[1] = c[1];
    for (ptrdiff_t m = 2; m < 2 * n; m += 2) {
        const real *opposite = c + 2 * n - m;
        real x = c[m] + opposite[1], y = c[m + 1] - opposite[0];
        v[m] = t[m] * x + t[m + 1] * y;
        v[m + 1] = t[m] * y - t[m + 1] * x;
    }
}

/* Between the V of real numbers and the pairs: forwards with `sign` 1, and back with -1. */
SFX_INLINE void sfx_turn_pairs(const real *restrict t, real sign, ptrdiff_t count, real *restrict v)
{
    for (ptrdiff_t m = 0; m < 2 * count; m += 2) {
        real x = v[m], y = v[m + 1];
        v[m] = t[m] * x - sign * t[m + 1] * y;
        v[m + 1] = t[m] * y + sign * t[m + 1] * x;
    }
}

#endif
