#include "codelets/les/measure.h"
#include "codelets/les/observed.cuh"

static __global__ void measure_kernel(const __grid_constant__ sfx_les_view v, bool terrain)
{
    double totals[SFX_LES_TOTAL_COUNT] = {};
    sfx_visit_level(v.g, [&](int i, int j, int k) {
        sfx_measure_cell(&v, terrain, i, j, k, totals, 1);
        if (k == 0)
            sfx_measure_ground(&v, i, j, totals, 1);
    });
    sfx_block_reduce<SFX_LES_TOTAL_SUMS, SFX_LES_TOTAL_MAXIMA>(totals, (double *)v.scratch);
}

SFX_CUDA_STAGE(sfx_les_measure)
{
    auto *a = (const sfx_les_arguments *)arguments;
    sfx_les_view v = sfx_les_view_of(a, buffers);
    dim3 blocks = sfx_level_blocks(v.g, v.g.levels);
    sfx_launch(measure_kernel, blocks, SFX_BLOCK, v, a->mesh.terrain);
    sfx_finish_reduction((const double *)v.scratch, blocks, SFX_LES_TOTAL_SUMS,
                         SFX_LES_TOTAL_MAXIMA, v.totals);
}
