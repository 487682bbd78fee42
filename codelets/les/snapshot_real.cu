#include "codelets/les/observed.cuh"
#include "codelets/les/snapshot.h"

static __global__ void gauge_kernel(const __grid_constant__ sfx_snapshot s)
{
    double totals[SFX_LES_GAUGE_TOTALS] = {};
    sfx_visit_level(s.v.g, [&](int i, int j, int k) { sfx_gauge_cell(&s, i, j, k, totals); });
    sfx_block_reduce<SFX_LES_GAUGE_TOTALS, 0>(totals, (double *)s.v.scratch);
}

SFX_CUDA_STAGE(sfx_les_gauge)
{
    sfx_snapshot s = sfx_snapshot_of(arguments, buffers);
    dim3 blocks = sfx_level_blocks(s.v.g, s.v.g.levels);
    sfx_launch(gauge_kernel, blocks, SFX_BLOCK, s);
    sfx_finish_reduction((const double *)s.v.scratch, blocks, SFX_LES_GAUGE_TOTALS, 0, s.v.totals);
}

static __global__ void snapshot_kernel(const __grid_constant__ sfx_snapshot s)
{
    sfx_visit_level(s.v.g, [&](int i, int j, int k) {
        for (int field = 0; field <= s.v.fields; field++)
            sfx_snapshot_cell(&s, field, i, j, k);
    });
}

SFX_CUDA_STAGE(sfx_les_snapshot)
{
    sfx_snapshot s = sfx_snapshot_of(arguments, buffers);
    sfx_launch(snapshot_kernel, sfx_level_blocks(s.v.g, s.v.g.levels), SFX_BLOCK, s);
}
