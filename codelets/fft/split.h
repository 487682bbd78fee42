/* A long transform in two steps, after Cooley and Tukey. Without measuring, FFTW plans one of 8192
 * numbers or more that is twice as slow. Every eighth number makes a short line; the transforms of
 * those are turned, and then transformed across the eight. */
#ifndef SFX_CODELETS_FFT_SPLIT_H
#define SFX_CODELETS_FFT_SPLIT_H

#include "codelets/fft/chirp.h"

struct sfx_split {
    int length;
    void *along, *across; /* FFTW's plans */
    void *turns;          /* complex factors */
};

/* `work` holds a line. */
SFX_INLINE void sfx_split_transform(const struct sfx_split *split, real *from, real *to, real *work)
{
    SFX_FFTW(execute_dft)(split->along, (void *)from, (void *)to);
    sfx_chirp_multiply(to, split->turns, split->length, work);
    SFX_FFTW(execute_dft)(split->across, (void *)work, (void *)to);
}

/* `sign` is FFTW's. */
struct sfx_split *SFX_REAL(sfx_split_create)(int length, int sign);
void SFX_REAL(sfx_split_destroy)(struct sfx_split *split);

#endif
