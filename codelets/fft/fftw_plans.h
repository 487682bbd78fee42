/* FFTW's plans. They are made without measuring, so that results repeat bit for bit, and on the
 * main thread, because the planner is not thread-safe. Any worker may run them on its own arrays.
 */
#ifndef SFX_CODELETS_FFT_FFTW_PLANS_H
#define SFX_CODELETS_FFT_FFTW_PLANS_H

#include <fftw3.h>

#include "base/error.h"
#include "codelets/fft/fft.h"

#ifdef SFX_SINGLE
#define SFX_FFTW(name) fftwf_##name
#else
#define SFX_FFTW(name) fftw_##name
#endif

static inline void *sfx_fftw_checked(void *result)
{
    if (!result)
        sfx_fatal("FFTW could not plan the pressure's transforms");
    return result;
}

/* All are out of place, and of one precision. */
struct sfx_fftw_plans {
    void *forward_x, *backward_x;       /* one line */
    int narrow;                         /* slabs have this many modes, or one more */
    void *forward_y[2], *backward_y[2]; /* one plane of either */
    /* Forward and backward, for one line. They take the place of those where they are not NULL. */
    struct sfx_chirp *chirps_x[2], *chirps_y[2];
    struct sfx_split *splits_y[2];
    void *turns[2]; /* of cosine.h, along each axis that has a cosine transform; else NULL */
};

struct sfx_fftw_plans *sfx_fftw_plans_create_single(const struct sfx_fft_shape *shape, int narrow);
struct sfx_fftw_plans *sfx_fftw_plans_create_double(const struct sfx_fft_shape *shape, int narrow);
void sfx_fftw_plans_destroy_single(struct sfx_fftw_plans *plans);
void sfx_fftw_plans_destroy_double(struct sfx_fftw_plans *plans);

#endif
