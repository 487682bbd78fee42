#include "codelets/grid/threads.cuh"
#include "codelets/les/apply.h"

template <bool Terrain>
static __global__ void __launch_bounds__(SFX_BLOCK, 3)
    apply_kernel(const __grid_constant__ sfx_geometry g,
                 const __grid_constant__ sfx_krylov_vectors vectors, double *partials)
{
    const sfx_climb climb = sfx_own_climb(g.columns, g.rows, g.levels);
    const int end = vectors.scalars->converged ? 0 : climb.end;
    double sums[SFX_KRYLOV_DOTS] = {};
    for (int k = climb.begin; k < end; k++) {
        if (k + 3 < end) {
            sfx_prefetch(sfx_krylov_float(&vectors, SFX_KRYLOV_GUESS, climb.i, climb.j, k + 3));
            sfx_prefetch(sfx_krylov_real(&vectors, SFX_KRYLOV_RESIDUAL, climb.i, climb.j, k + 2));
            sfx_prefetch(sfx_krylov_real(&vectors, SFX_KRYLOV_SHADOW, climb.i, climb.j, k + 2));
        }
        const sfx_layer layer = sfx_layer_at(&g, k);
        sfx_krylov_add({sums, 1}, 0,
                       sfx_apply_cell(&g, &vectors, Terrain, &layer, climb.i, climb.j));
    }
    sfx_block_reduce<SFX_KRYLOV_DOTS, 0>(sums, partials);
}

SFX_CUDA_STAGE(sfx_les_apply)
{
    auto *a = (const sfx_les_arguments *)arguments;
    const sfx_les_view v = sfx_les_view_of(a, buffers);
    sfx_fill_guess(sfx_fill_ghosts_cuda, a, buffers);
    sfx_spread spread = sfx_spread_cells(v.g.columns, v.g.rows, v.g.levels);
    sfx_launch(a->mesh.terrain ? apply_kernel<true> : apply_kernel<false>, spread.blocks,
               spread.threads, v.g, sfx_krylov_vectors_of(&a->krylov, buffers),
               (double *)v.scratch);
    sfx_finish_reduction((double *)v.scratch, spread.blocks, SFX_KRYLOV_DOTS, 0, v.totals);
}
