#include "codelets/les/observed.cuh"
#include "codelets/scalars/watch.h"

static __global__ void scalar_average_kernel(const __grid_constant__ sfx_scalar_view s,
                                             double weight)
{
    sfx_visit_level(s.v.g,
                    [&](int i, int j, int k) { sfx_scalar_average_cell(&s, weight, i, j, k); });
}

SFX_CUDA_STAGE(sfx_scalar_average)
{
    auto *a = (const sfx_scalar_arguments *)arguments;
    const sfx_scalar_view s = sfx_scalar_view_of(a, buffers);
    sfx_launch(scalar_average_kernel, sfx_level_blocks(s.v.g, s.v.g.levels), SFX_BLOCK, s,
               a->les.weights[0]);
}

static __global__ void scalar_snapshot_kernel(const __grid_constant__ sfx_scalar_snapshot p)
{
    sfx_visit_level(p.s.v.g, [&](int i, int j, int k) { sfx_scalar_snapshot_cell(&p, i, j, k); });
}

SFX_CUDA_STAGE(sfx_scalar_snapshot)
{
    const sfx_scalar_snapshot p = sfx_scalar_snapshot_of(arguments, buffers);
    sfx_launch(scalar_snapshot_kernel, sfx_level_blocks(p.s.v.g, p.s.v.g.levels), SFX_BLOCK, p);
}

static __global__ void room_kernel(double *totals, int count)
{
    sfx_make_room_for_masses(totals, count);
}

static __global__ void weigh_kernel(const __grid_constant__ sfx_scalar_view s, bool terrain)
{
    double totals[1 + SFX_SCALAR_EXTREMES] = {0, -INFINITY, -INFINITY};
    sfx_visit_level(s.v.g,
                    [&](int i, int j, int k) { sfx_weigh_cell(&s, terrain, i, j, k, totals, 1); });
    sfx_block_reduce<1, SFX_SCALAR_EXTREMES>(totals, (double *)s.v.scratch);
}

SFX_CUDA_STAGE(sfx_scalar_measure)
{
    auto *a = (const sfx_scalar_arguments *)arguments;
    const sfx_scalar_view s = sfx_scalar_view_of(a, buffers);
    const double *partials = (const double *)s.v.scratch;
    dim3 blocks = sfx_level_blocks(s.v.g, s.v.g.levels);
    if (a->index == 0)
        sfx_launch(room_kernel, 1, 1, s.v.totals, a->count);
    sfx_launch(weigh_kernel, blocks, SFX_BLOCK, s, a->les.mesh.terrain);
    sfx_finish_reduction(partials, blocks, 1, 0, s.v.totals + sfx_scalar_mass_total(a->index));
    sfx_finish_reduction(partials + (size_t)blocks.x * blocks.y, blocks, 0, SFX_SCALAR_EXTREMES,
                         s.v.totals + sfx_scalar_extremes_total(a->index, a->count));
}
