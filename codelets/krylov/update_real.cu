#include "codelets/grid/threads.cuh"
#include "codelets/krylov/vectors.h"

static __global__ void update_kernel(const __grid_constant__ sfx_krylov_vectors vectors,
                                     int columns, int rows, int planes)
{
    const sfx_krylov_scalars *scalars = vectors.scalars;
    if (scalars->idle)
        return;
    const sfx_climb climb = sfx_own_climb(columns, rows, planes);
    const enum sfx_krylov_update kind = sfx_krylov_update_kind(scalars);
    const real length = scalars->length;
    const real beta = scalars->beta;
    for (int k = climb.begin; k < climb.end; k++)
        sfx_krylov_update_cell(&vectors, kind, length, beta, climb.i, climb.j, k);
}

SFX_CUDA_STAGE(sfx_krylov_update)
{
    auto *a = (const sfx_krylov_update_arguments *)arguments;
    sfx_spread spread = sfx_spread_cells(a->columns, a->rows, a->planes);
    sfx_launch(update_kernel, spread.blocks, spread.threads,
               sfx_krylov_vectors_of(&a->buffers, buffers), a->columns, a->rows, a->planes);
}
