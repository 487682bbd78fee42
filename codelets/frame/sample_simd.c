#include "codelets/frame/sample.h"

/* With their count known, the channels' sums stay in registers. */
void SFX_SIMD_DEFINE(sfx_sample_tile)(const struct sfx_sample_arguments *a)
{
    SFX_UNROLL
    for (int channels = 1; channels <= SFX_MOST_CHANNELS; channels++) {
        for (int i = 0; channels == a->channels && i < a->count; i++)
            sfx_sample_stencil(a, channels, i);
    }
}
