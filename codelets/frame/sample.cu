#include "codelets/frame/sample.h"
#include "codelets/launch.cuh"

template <int Channels>
static __global__ void sample(const __grid_constant__ sfx_sample_arguments a)
{
    if (sfx_item() < (size_t)a.count)
        sfx_sample_stencil(&a, Channels, sfx_item());
}

void sfx_frame_sample_cuda(void *buffers[], void *arguments)
{
    void (*const kernels[SFX_MOST_CHANNELS])(sfx_sample_arguments) = {sample<1>, sample<2>,
                                                                      sample<3>, sample<4>};
    auto *a = (sfx_sample_arguments *)arguments;
    sfx_find_samples(a, buffers);
    sfx_launch_items(kernels[a->channels - 1], a->count, *a);
}
