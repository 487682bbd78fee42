#include "codelets/fft/split.h"

#include <stdlib.h>

#include "base/memory.h"
#include "codelets/fft/scratch.h"

static real *turns_of(int length, int sign)
{
    const ptrdiff_t part = length / SFX_FFT_SPLIT_PARTS;
    real *turns = sfx_alloc(2 * (size_t)length, sizeof(real));
    for (ptrdiff_t i = 0; i < length; i++) {
        const ptrdiff_t line = i / part, mode = i % part;
        const double angle = sign * 2 * M_PI * (double)(line * mode) / length;
        turns[2 * i] = (real)cos(angle);
        turns[2 * i + 1] = (real)sin(angle);
    }
    return turns;
}

struct sfx_split *SFX_REAL(sfx_split_create)(int length, int sign)
{
    const int parts = SFX_FFT_SPLIT_PARTS, part = length / parts;
    void *from = sfx_fftw_checked(SFX_FFTW(alloc_complex)(length));
    void *to = sfx_fftw_checked(SFX_FFTW(alloc_complex)(length));
    struct sfx_split *split = sfx_alloc(1, sizeof *split);
    split->length = length;
    split->along = sfx_fftw_checked(SFX_FFTW(plan_many_dft)(
        1, &part, parts, from, NULL, parts, 1, to, NULL, 1, part, sign, FFTW_ESTIMATE));
    split->across = sfx_fftw_checked(SFX_FFTW(plan_many_dft)(
        1, &parts, part, from, NULL, part, 1, to, NULL, part, 1, sign, FFTW_ESTIMATE));
    split->turns = turns_of(length, sign);
    SFX_FFTW(free)(from);
    SFX_FFTW(free)(to);
    return split;
}

void SFX_REAL(sfx_split_destroy)(struct sfx_split *split)
{
    if (!split)
        return;
    SFX_FFTW(destroy_plan)(split->along);
    SFX_FFTW(destroy_plan)(split->across);
    free(split->turns);
    free(split);
}
