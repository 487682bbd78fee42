#define SFX_SINGLE
#include "codelets/launch.cuh"
#include "codelets/multigrid/jacobi.h"

/* A row of blocks per level. */
template <bool terrain>
static __global__ void jacobi_kernel(const __grid_constant__ sfx_jacobi_view v)
{
    int i = (unsigned)sfx_item() % v.g.columns;
    int j = (unsigned)sfx_item() / v.g.columns;
    const sfx_layer layer = sfx_layer_at(&v.g, blockIdx.y);
    if (j < v.g.rows)
        sfx_jacobi_cell(&v, terrain, &layer, i, j);
}

void sfx_jacobi_cuda(void *buffers[], void *arguments)
{
    auto *a = (const sfx_jacobi_arguments *)arguments;
    const sfx_jacobi_view v = sfx_jacobi_view_of(a, buffers);
    dim3 blocks(SFX_CEIL_DIV((size_t)v.g.columns * v.g.rows, SFX_BLOCK), v.g.levels);
    sfx_launch(a->mesh.terrain ? jacobi_kernel<true> : jacobi_kernel<false>, blocks, SFX_BLOCK, v);
}
