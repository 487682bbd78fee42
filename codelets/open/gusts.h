/* Synthetic turbulence: a frozen sum of Fourier modes, which the wind carries through the side. A
 * mode is a wave along the side times a shape in the height, so that a face's share of the work is
 * three scalar products. */
#ifndef SFX_CODELETS_OPEN_GUSTS_H
#define SFX_CODELETS_OPEN_GUSTS_H

#include "codelets/open/patch.h"

/* A core's vectors run over the modes, and a GPU's threads along the side. The waves last only as
 * long as their task, so each has its own order. */
SFX_INLINE real *sfx_wave_at(const struct sfx_patch_view *v, int along, int sine, int index)
{
#ifdef __CUDA_ARCH__
    return v->waves + ((sine * SFX_OPEN_MODE_COUNT + index) * (v->length + 2) + along + 1);
#else
    return v->waves + ((ptrdiff_t)(along + 1) * 2 + sine) * SFX_OPEN_MODE_COUNT + index;
#endif
}

/* The phase is in double, since it grows with the time. */
SFX_INLINE void sfx_find_wave(const struct sfx_patch_view *v, int along, int index)
{
    const struct sfx_les_mesh *mesh = &v->a.mesh;
    const struct sfx_open_mode mode = v->modes[index];
    double place = ((v->axis ? mesh->tile.x0 : mesh->tile.y0) + along + 0.5) /
                   mesh->inverse_spacing[1 - v->axis];
    double phase = mode.phase + mode.along * place - mode.inward * v->a.travelled;
    *sfx_wave_at(v, along, 0, index) = (real)cos(phase);
    *sfx_wave_at(v, along, 1, index) = (real)sin(phase);
}

/* In units of the normal component's standard deviation. Partial sums let a core vectorise. */
SFX_INLINE real sfx_gust(const struct sfx_patch_view *v, int field, int k, int along)
{
    enum {
        LANES = 16
    };
    const real *shapes = v->shapes + ((ptrdiff_t)k * 3 + field) * SFX_OPEN_MODE_COUNT;
    real sums[LANES] = {0};
    for (int first = 0; first < SFX_OPEN_MODE_COUNT; first += LANES) {
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] +=
                shapes[first + lane] * *sfx_wave_at(v, along, field == SFX_LES_W, first + lane);
    }
    real sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    return sum;
}

#endif
