#include "codelets/grid/combine.h"
#include "codelets/launch.cuh"

static __global__ void combine_kernel(sfx_combine_arguments a,
                                      const __grid_constant__ sfx_combine_buffers buffers)
{
    int item = (int)sfx_item();
    if (item < a.sums + a.maxima)
        sfx_combine_item(&a, &buffers, item);
}

void sfx_combine_cuda(void *buffers[], void *arguments)
{
    auto *a = (const sfx_combine_arguments *)arguments;
    sfx_launch_items(combine_kernel, a->sums + a->maxima, *a,
                     sfx_combine_buffers_of(buffers, a->parts));
}

void sfx_zero_cuda(void *buffers[], void *)
{
    sfx_cuda_zero(sfx_buffer(buffers, 0), sfx_buffer_bytes(buffers[0]));
}

void sfx_duplicate_cuda(void *buffers[], void *)
{
    sfx_cuda_copy(sfx_buffer(buffers, 0), sfx_buffer(buffers, 1), sfx_buffer_bytes(buffers[0]));
}
