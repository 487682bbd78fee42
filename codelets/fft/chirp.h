/* Bluestein's transform, for lengths with a large prime factor, on which FFTW is 10 to 20 times
 * slower than on round ones. With c(m) = exp(+-i pi m^2 / n),
 *     X(k) = c(k) sum over j of x(j) c(j) conj c(k - j),
 * a convolution, which two transforms of a round length compute. That length need only hold the
 * inputs and the outputs that are wanted. */
#ifndef SFX_CODELETS_FFT_CHIRP_H
#define SFX_CODELETS_FFT_CHIRP_H

#include <string.h>

#include "codelets/fft/fftw_plans.h"

struct sfx_chirp {
    int inputs, outputs, padded;
    void *before, *kernel, *after; /* complex factors; the kernel is transformed */
    void *forward, *backward;      /* FFTW's plans */
};

/* Opposite a real line are its modes from 0 to length / 2. */
enum sfx_chirp_kind {
    SFX_CHIRP_COMPLEX,
    SFX_CHIRP_FROM_REAL,
    SFX_CHIRP_TO_REAL
};

SFX_INLINE void sfx_chirp_multiply(const real *restrict a, const real *restrict b, ptrdiff_t count,
                                   real *restrict product)
{
    for (ptrdiff_t i = 0; i < count; i++) {
        product[2 * i] = a[2 * i] * b[2 * i] - a[2 * i + 1] * b[2 * i + 1];
        product[2 * i + 1] = a[2 * i] * b[2 * i + 1] + a[2 * i + 1] * b[2 * i];
    }
}

SFX_INLINE void sfx_chirp_from_real(const real *restrict a, const real *restrict b, ptrdiff_t count,
                                    real *restrict product)
{
    for (ptrdiff_t i = 0; i < count; i++) {
        product[2 * i] = a[i] * b[2 * i];
        product[2 * i + 1] = a[i] * b[2 * i + 1];
    }
}

SFX_INLINE void sfx_chirp_to_real(const real *restrict a, const real *restrict b, ptrdiff_t count,
                                  real *restrict product)
{
    for (ptrdiff_t i = 0; i < count; i++)
        product[i] = a[2 * i] * b[2 * i] - a[2 * i + 1] * b[2 * i + 1];
}

/* `work` holds two padded lines. */
SFX_INLINE void sfx_chirp_transform(const struct sfx_chirp *chirp, enum sfx_chirp_kind kind,
                                    const real *from, real *to, real *work)
{
    const ptrdiff_t inputs = chirp->inputs, padded = chirp->padded;
    real *line = work, *other = work + 2 * padded;
    if (kind == SFX_CHIRP_FROM_REAL)
        sfx_chirp_from_real(from, chirp->before, inputs, line);
    else
        sfx_chirp_multiply(from, chirp->before, inputs, line);
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): the task always has scratch
    memset(line + 2 * inputs, 0, 2 * (padded - inputs) * sizeof(real));
    SFX_FFTW(execute_dft)(chirp->forward, (void *)line, (void *)other);
    sfx_chirp_multiply(other, chirp->kernel, padded, line);
    SFX_FFTW(execute_dft)(chirp->backward, (void *)line, (void *)other);
    if (kind == SFX_CHIRP_TO_REAL)
        sfx_chirp_to_real(other, chirp->after, chirp->outputs, to);
    else
        sfx_chirp_multiply(other, chirp->after, chirp->outputs, to);
}

/* `sign` is FFTW's. Only the first `outputs` are computed. */
struct sfx_chirp *SFX_REAL(sfx_chirp_create)(int length, int sign, enum sfx_chirp_kind kind,
                                             int outputs);
void SFX_REAL(sfx_chirp_destroy)(struct sfx_chirp *chirp);

#endif
