#include "codelets/maxwell/observe.h"
#include "codelets/reduce.cuh"

static __global__ void spread_kernel(const __grid_constant__ sfx_maxwell_spread s,
                                     const double *from, double *to)
{
    size_t i = sfx_item();
    for (int copy = 0; copy < s.copies && i < s.count; copy++)
        sfx_maxwell_spread_item(&s, from, to, copy, i);
}

void sfx_maxwell_spread_cuda(void *buffers[], void *arguments)
{
    const auto *s = (const sfx_maxwell_spread *)arguments;
    sfx_launch_items(spread_kernel, s->count, *s, (const double *)sfx_buffer(buffers, 0),
                     (double *)sfx_buffer(buffers, 1));
}

/* A block per sum. */
static __global__ void sums_kernel(const __grid_constant__ sfx_maxwell_sums s,
                                   const sfx_maxwell_tap *taps, const double *values,
                                   double *totals)
{
    double total = sfx_maxwell_sum(&s, taps, values, blockIdx.x, threadIdx.x, blockDim.x);
    sfx_block_reduce<1, 0>(&total, totals + s.first);
}

void sfx_maxwell_sums_cuda(void *buffers[], void *arguments)
{
    const auto *s = (const sfx_maxwell_sums *)arguments;
    sfx_launch(sums_kernel, s->count + s->constant_count, SFX_BLOCK, *s,
               (const sfx_maxwell_tap *)sfx_buffer(buffers, 0),
               (const double *)sfx_buffer(buffers, 1), (double *)sfx_buffer(buffers, 2));
}
