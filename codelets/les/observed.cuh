/* How the stages that observe the LES spread over a GPU: a few blocks to a level, whose threads
 * stride over its columns. */
#ifndef SFX_CODELETS_LES_OBSERVED_CUH
#define SFX_CODELETS_LES_OBSERVED_CUH

#include "codelets/les/observed.h"
#include "codelets/reduce.cuh"

static inline dim3 sfx_level_blocks(const sfx_geometry &g, int levels)
{
    int needed = SFX_CEIL_DIV(g.columns * g.rows, (int)SFX_BLOCK);
    return dim3(SFX_MIN(needed, (int)SFX_LES_BLOCKS_PER_LEVEL), levels);
}

/* Calls visit(i, j, k) for this thread's cells. */
template <typename Visit> static __device__ void sfx_visit_level(const sfx_geometry &g, Visit visit)
{
    for (int n = (int)sfx_item(); n < g.columns * g.rows; n += gridDim.x * blockDim.x)
        visit(n % g.columns, n / g.columns, (int)blockIdx.y);
}

#endif
