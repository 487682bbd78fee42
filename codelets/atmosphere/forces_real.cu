#include "codelets/atmosphere/forces.h"
#include "codelets/les/observed.cuh"

static __global__ void forces_kernel(const __grid_constant__ sfx_forces f)
{
    double largest = 0;
    sfx_visit_level(f.v.g, [&](int i, int j, int k) {
        bool given = f.given.origin != nullptr;
        real rate = f.drag.origin ? sfx_force_cell(&f, given, true, i, j, k)
                                  : sfx_force_cell(&f, given, false, i, j, k);
        largest = fmax(largest, (double)rate);
    });
    if (f.v.totals)
        sfx_block_reduce<0, 1>(&largest, (double *)f.v.scratch);
}

SFX_CUDA_STAGE(sfx_forces)
{
    const sfx_forces f = sfx_forces_of(arguments, buffers);
    dim3 blocks = sfx_level_blocks(f.v.g, f.v.g.levels);
    sfx_launch(forces_kernel, blocks, SFX_BLOCK, f);
    if (f.v.totals)
        sfx_finish_reduction((const double *)f.v.scratch, blocks, 0, 1, f.v.totals);
}
