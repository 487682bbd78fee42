#include "codelets/grid/threads.cuh"
#include "codelets/scalars/carry.h"

template <bool Terrain, bool Subgrid>
static __global__ void give_kernel(const __grid_constant__ sfx_scalar_view s)
{
    const sfx_climb climb = sfx_own_climb(s.v.g.columns, s.v.g.rows, s.v.g.levels);
    for (int k = climb.begin; k < climb.end; k++) {
        const sfx_layer layer = sfx_layer_at(&s.v.g, k);
        sfx_give_cell(&s, Terrain, Subgrid, &layer, climb.i, climb.j);
    }
}

SFX_CUDA_STAGE(sfx_scalar_give)
{
    auto *a = (const sfx_scalar_arguments *)arguments;
    const sfx_scalar_view s = sfx_scalar_view_of(a, buffers);
    sfx_fill_to_give(sfx_fill_ghosts_cuda, a, buffers);
    sfx_spread spread = sfx_spread_cells(s.v.g.columns, s.v.g.rows, s.v.g.levels);
    sfx_launch(SFX_INSTANCE(give_kernel, a->les.mesh.terrain, a->les.physics.subgrid),
               spread.blocks, spread.threads, s);
    sfx_copy_cuda(sfx_scalar_published(a, buffers, SFX_SCALAR_SIDEWAYS));
}

template <bool Terrain, bool Subgrid>
static __global__ void take_kernel(const __grid_constant__ sfx_scalar_view s)
{
    const sfx_climb climb = sfx_own_climb(s.v.g.columns, s.v.g.rows, s.v.g.levels);
    const bool emits = s.arrays[SFX_SCALAR_EMISSION].origin != nullptr;
    for (int k = 0; k < climb.end; k++) {
        const sfx_layer layer = sfx_layer_at(&s.v.g, k);
        sfx_take_cell(&s, Terrain, Subgrid, emits, &layer, climb.i, climb.j);
    }
    for (int k = climb.end - 2; k >= 0; k--)
        sfx_settle_cell(&s, climb.i, climb.j, k);
}

SFX_CUDA_STAGE(sfx_scalar_take)
{
    auto *a = (const sfx_scalar_arguments *)arguments;
    const sfx_scalar_view s = sfx_scalar_view_of(a, buffers);
    sfx_copy_cuda(sfx_gifts_received(a, buffers));
    sfx_spread columns = sfx_spread_over(s.v.g.columns, s.v.g.rows, 4 * SFX_WARP, 1);
    sfx_launch(SFX_INSTANCE(take_kernel, a->les.mesh.terrain, a->les.physics.subgrid),
               columns.blocks, columns.threads, s);
    sfx_copy_cuda(sfx_scalar_published(a, buffers, SFX_SCALAR_VALUE));
}
