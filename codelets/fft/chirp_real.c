#include "codelets/fft/chirp.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "codelets/fft/scratch.h"

/* The square is reduced as a whole number, or a long line's angles would lose digits. */
static void put_factor(real *to, int64_t m, int length, int sign, double scale)
{
    double angle = sign * M_PI * (double)(m * m % (2 * (int64_t)length)) / length;
    to[0] = (real)(scale * cos(angle));
    to[1] = (real)(scale * sin(angle));
}

/* A real line's modes stand for their conjugates too, unless they are their own. */
static real *factors(int count, int length, int sign, bool with_conjugates)
{
    real *made = sfx_alloc(2 * (size_t)count, sizeof(real));
    for (ptrdiff_t m = 0; m < count; m++)
        put_factor(made + 2 * m, m, length, sign, with_conjugates && 2 * m % length != 0 ? 2 : 1);
    return made;
}

static void make_kernel(struct sfx_chirp *chirp, int length, int sign)
{
    const ptrdiff_t padded = chirp->padded;
    real *line = sfx_fftw_checked(SFX_FFTW(alloc_real)(2 * padded));
    chirp->kernel = sfx_fftw_checked(SFX_FFTW(alloc_real)(2 * padded));
    chirp->forward = sfx_fftw_checked(SFX_FFTW(plan_dft_1d)(
        chirp->padded, (void *)line, chirp->kernel, FFTW_FORWARD, FFTW_ESTIMATE));
    chirp->backward = sfx_fftw_checked(SFX_FFTW(plan_dft_1d)(
        chirp->padded, (void *)line, chirp->kernel, FFTW_BACKWARD, FFTW_ESTIMATE));
    memset(line, 0, 2 * padded * sizeof(real));
    for (ptrdiff_t m = 1 - chirp->inputs; m < chirp->outputs; m++)
        put_factor(line + 2 * ((m + padded) % padded), m, length, -sign, 1.0 / chirp->padded);
    SFX_FFTW(execute)(chirp->forward);
    SFX_FFTW(free)(line);
}

struct sfx_chirp *SFX_REAL(sfx_chirp_create)(int length, int sign, enum sfx_chirp_kind kind,
                                             int outputs)
{
    struct sfx_chirp *chirp = sfx_alloc(1, sizeof *chirp);
    chirp->inputs = kind == SFX_CHIRP_TO_REAL ? length / 2 + 1 : length;
    chirp->outputs = outputs;
    chirp->padded = sfx_fft_round_length(chirp->inputs + outputs - 1);
    chirp->before = factors(chirp->inputs, length, sign, kind == SFX_CHIRP_TO_REAL);
    chirp->after = factors(outputs, length, sign, false);
    make_kernel(chirp, length, sign);
    return chirp;
}

void SFX_REAL(sfx_chirp_destroy)(struct sfx_chirp *chirp)
{
    if (!chirp)
        return;
    SFX_FFTW(destroy_plan)(chirp->forward);
    SFX_FFTW(destroy_plan)(chirp->backward);
    SFX_FFTW(free)(chirp->kernel);
    free(chirp->before);
    free(chirp->after);
    free(chirp);
}
