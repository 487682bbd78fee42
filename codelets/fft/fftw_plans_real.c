#include "codelets/fft/fftw_plans.h"

#include <stdlib.h>

#include "base/memory.h"
#include "codelets/fft/chirp.h"
#include "codelets/fft/scratch.h"
#include "codelets/fft/split.h"

static void *plan_plane(int length, int width, int sign, void *from, void *to)
{
    int distance = sfx_fft_pitch(length) / 2;
    return sfx_fftw_checked(SFX_FFTW(plan_many_dft)(1, &length, width, from, NULL, 1, distance, to,
                                                    NULL, 1, distance, sign, FFTW_ESTIMATE));
}

/* The way back leaves out a mirror image. */
static void plan_chirps(const struct sfx_fft_shape *shape, struct sfx_fftw_plans *plans)
{
    const int x = shape->lengths[0], y = shape->cells[1];
    if (sfx_fft_is_awkward(x)) {
        plans->chirps_x[0] =
            SFX_REAL(sfx_chirp_create)(x, FFTW_FORWARD, SFX_CHIRP_FROM_REAL, shape->modes);
        plans->chirps_x[1] =
            SFX_REAL(sfx_chirp_create)(x, FFTW_BACKWARD, SFX_CHIRP_TO_REAL, shape->cells[0]);
    }
    if (sfx_fft_is_awkward(y)) {
        plans->chirps_y[0] = SFX_REAL(sfx_chirp_create)(y, FFTW_FORWARD, SFX_CHIRP_COMPLEX, y);
        plans->chirps_y[1] = SFX_REAL(sfx_chirp_create)(y, FFTW_BACKWARD, SFX_CHIRP_COMPLEX, y);
    }
}

static real *turns_of(int count)
{
    real *turns = sfx_alloc(2 * (size_t)count, sizeof(real));
    for (ptrdiff_t m = 0; m < count; m++) {
        turns[2 * m] = (real)cos(M_PI_2 * (double)m / count);
        turns[2 * m + 1] = (real)-sin(M_PI_2 * (double)m / count);
    }
    return turns;
}

struct sfx_fftw_plans *SFX_REAL(sfx_fftw_plans_create)(const struct sfx_fft_shape *shape,
                                                       int narrow)
{
    const int lengths[2] = {shape->lengths[0], shape->cells[1]};
    size_t count = sfx_fft_pitch(shape->modes) + (size_t)(narrow + 1) * sfx_fft_pitch(lengths[1]);
    /* The planner looks only at their alignment. */
    void *from = sfx_fftw_checked(SFX_FFTW(alloc_real)(count));
    void *to = sfx_fftw_checked(SFX_FFTW(alloc_real)(count));

    struct sfx_fftw_plans *plans = sfx_alloc(1, sizeof *plans);
    plans->narrow = narrow;
    plans->forward_x =
        sfx_fftw_checked(SFX_FFTW(plan_dft_r2c_1d)(lengths[0], from, to, FFTW_ESTIMATE));
    plans->backward_x =
        sfx_fftw_checked(SFX_FFTW(plan_dft_c2r_1d)(lengths[0], from, to, FFTW_ESTIMATE));
    for (int wide = 0; wide < 2; wide++) {
        plans->forward_y[wide] = plan_plane(lengths[1], narrow + wide, FFTW_FORWARD, from, to);
        plans->backward_y[wide] = plan_plane(lengths[1], narrow + wide, FFTW_BACKWARD, from, to);
    }
    plan_chirps(shape, plans);
    if (sfx_fft_is_mirrored(shape, 1))
        plans->turns[1] = turns_of(lengths[1]);
    if (shape->paired)
        plans->turns[0] = turns_of(lengths[0]);
    for (int way = 0; way < 2 && sfx_fft_is_long(lengths[1]); way++)
        plans->splits_y[way] =
            SFX_REAL(sfx_split_create)(lengths[1], way ? FFTW_BACKWARD : FFTW_FORWARD);
    SFX_FFTW(free)(from);
    SFX_FFTW(free)(to);
    return plans;
}

void SFX_REAL(sfx_fftw_plans_destroy)(struct sfx_fftw_plans *plans)
{
    SFX_FFTW(destroy_plan)(plans->forward_x);
    SFX_FFTW(destroy_plan)(plans->backward_x);
    for (int wide = 0; wide < 2; wide++) {
        SFX_FFTW(destroy_plan)(plans->forward_y[wide]);
        SFX_FFTW(destroy_plan)(plans->backward_y[wide]);
    }
    for (int way = 0; way < 2; way++) {
        SFX_REAL(sfx_chirp_destroy)(plans->chirps_x[way]);
        SFX_REAL(sfx_chirp_destroy)(plans->chirps_y[way]);
        SFX_REAL(sfx_split_destroy)(plans->splits_y[way]);
    }
    free(plans->turns[0]);
    free(plans->turns[1]);
    free(plans);
}
