#include "codelets/les/average.h"
#include "codelets/les/observed.cuh"

/* It runs on every step, so each field has blocks of its own to keep the memory busy. */
static __global__ void average_kernel(const __grid_constant__ sfx_les_view v, sfx_doubles sums,
                                      double weight)
{
    sfx_visit_level(v.g, [&](int i, int j, int k) {
        sfx_average_cell(&v, sums, weight, (int)blockIdx.z, i, j, k);
    });
}

SFX_CUDA_STAGE(sfx_les_average)
{
    auto *a = (const sfx_les_arguments *)arguments;
    sfx_les_view v = sfx_les_view_of(a, buffers);
    dim3 blocks = sfx_level_blocks(v.g, v.g.levels);
    blocks.z = v.fields + 1;
    sfx_launch(average_kernel, blocks, SFX_BLOCK, v, sfx_doubles_of(a, buffers, SFX_LES_SUMS),
               a->weights[0]);
}
