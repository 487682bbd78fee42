#include "codelets/les/observed.cuh"
#include "codelets/les/profile.h"

static __global__ void profile_kernel(const __grid_constant__ sfx_les_view v, bool terrain)
{
    double moments[SFX_LES_MOMENTS] = {};
    sfx_visit_level(v.g,
                    [&](int i, int j, int k) { sfx_add_moments(&v, terrain, i, j, k, moments); });
    sfx_block_reduce<SFX_LES_MOMENTS, 0>(moments, (double *)v.scratch);
}

SFX_CUDA_STAGE(sfx_les_profile)
{
    auto *a = (const sfx_les_arguments *)arguments;
    sfx_les_view v = sfx_les_view_of(a, buffers);
    dim3 blocks = sfx_level_blocks(v.g, v.g.levels + 1);
    sfx_launch(profile_kernel, blocks, SFX_BLOCK, v, a->mesh.terrain);
    /* The partial sums lie by moment, then level, then block: in the order of the totals. */
    sfx_finish_reduction((const double *)v.scratch, dim3(blocks.x), SFX_LES_MOMENTS * blocks.y, 0,
                         v.totals);
}
