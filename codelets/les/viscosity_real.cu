#include "codelets/grid/threads.cuh"
#include "codelets/les/viscosity.h"

static __global__ void surface_kernel(const __grid_constant__ sfx_les_view v,
                                      const __grid_constant__ sfx_closure closure, bool terrain)
{
    sfx_climb ends = sfx_own_climb(v.g.columns, v.g.rows, 2);
    for (int top = ends.begin; top < ends.end; top++) {
        const sfx_end end = sfx_end_of(&v, closure.surfaces[top], terrain, top);
        sfx_similarity law;
        sfx_find_similarity(&v, &end, ends.i, ends.j, 1, &law);
        sfx_store_surface(&v, &end, ends.i, ends.j, &law, 0);
    }
}

template <bool Terrain, bool Subgrid>
static __global__ void __launch_bounds__(SFX_BLOCK, 3)
    viscosity_kernel(const __grid_constant__ sfx_les_view v,
                     const __grid_constant__ sfx_closure closure)
{
    const sfx_climb climb = sfx_own_climb(v.g.columns, v.g.rows, v.g.levels);
    real largest = 0;
    int level = 0;
    for (int k = climb.begin; k < climb.end; k++) {
        for (int field = 0; field < v.fields && k + 3 <= climb.end; field++)
            sfx_prefetch(sfx_cell(&v, SFX_LES_STATE, field, climb.i, climb.j, k + 3));
        const sfx_layer layer = sfx_layer_at(&v.g, k);
        const sfx_damping damping = sfx_damping_at(&v, &closure, &layer);
        real rate = layer.up && layer.down ? sfx_close_cell(&v, &closure, Terrain, Subgrid, true,
                                                            &layer, &damping, climb.i, climb.j)
                                           : sfx_close_cell(&v, &closure, Terrain, Subgrid, false,
                                                            &layer, &damping, climb.i, climb.j);
        level = rate > largest ? k : level;
        largest = fmax(rate, largest);
    }
    double tagged =
        climb.begin < climb.end ? sfx_tag_rate(&closure, largest, climb.i, climb.j, level) : 0;
    sfx_block_reduce<0, 1>(&tagged, (double *)v.scratch);
}

SFX_CUDA_STAGE(sfx_les_viscosity)
{
    auto *a = (const sfx_les_arguments *)arguments;
    const sfx_les_view v = sfx_les_view_of(a, buffers);
    const sfx_closure closure = sfx_closure_of(a);
    sfx_mirror mirror = sfx_les_state_mirror(a, buffers);
    sfx_les_fill(sfx_fill_ghosts_cuda, a, buffers, SFX_LES_STATE, &mirror);
    sfx_spread ends = sfx_spread_over(v.g.columns, v.g.rows, 64, 2);
    sfx_launch(surface_kernel, ends.blocks, ends.threads, v, closure, a->mesh.terrain);
    sfx_spread spread = sfx_spread_cells(v.g.columns, v.g.rows, v.g.levels);
    sfx_launch(SFX_INSTANCE(viscosity_kernel, a->mesh.terrain, a->physics.subgrid), spread.blocks,
               spread.threads, v, closure);
    sfx_finish_reduction((double *)v.scratch, spread.blocks, 0, 1, v.totals);
    sfx_copy_cuda(sfx_les_published(a, buffers, SFX_LES_EDDY));
}
