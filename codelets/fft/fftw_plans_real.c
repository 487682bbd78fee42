#include "codelets/fft/fftw_plans.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "codelets/fft/scratch.h"

static void *checked(void *result)
{
    if (!result)
        sfx_fatal("FFTW could not plan the pressure's transforms");
    return result;
}

static void *plan_plane(int length, int width, int sign, void *from, void *to)
{
    int distance = sfx_fft_pitch(length) / 2;
    return checked(SFX_FFTW(plan_many_dft)(1, &length, width, from, NULL, 1, distance, to, NULL, 1,
                                           distance, sign, FFTW_ESTIMATE));
}

struct sfx_fftw_plans *SFX_REAL(sfx_fftw_plans_create)(const struct sfx_fft_shape *shape,
                                                       int narrow)
{
    const int *lengths = shape->lengths;
    size_t count = sfx_fft_pitch(shape->modes) + (size_t)(narrow + 1) * sfx_fft_pitch(lengths[1]);
    /* The planner looks only at their alignment. */
    void *from = checked(SFX_FFTW(alloc_real)(count));
    void *to = checked(SFX_FFTW(alloc_real)(count));

    struct sfx_fftw_plans *plans = sfx_alloc(1, sizeof *plans);
    plans->narrow = narrow;
    plans->forward_x = checked(SFX_FFTW(plan_dft_r2c_1d)(lengths[0], from, to, FFTW_ESTIMATE));
    plans->backward_x = checked(SFX_FFTW(plan_dft_c2r_1d)(lengths[0], from, to, FFTW_ESTIMATE));
    for (int wide = 0; wide < 2; wide++) {
        plans->forward_y[wide] = plan_plane(lengths[1], narrow + wide, FFTW_FORWARD, from, to);
        plans->backward_y[wide] = plan_plane(lengths[1], narrow + wide, FFTW_BACKWARD, from, to);
    }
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
    free(plans);
}
