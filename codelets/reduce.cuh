/* Sums and maxima over a kernel's threads, in a fixed order: each block leaves its results in a
 * scratch buffer, and a second kernel combines them. The maxima follow the sums. */
#ifndef SFX_CODELETS_REDUCE_CUH
#define SFX_CODELETS_REDUCE_CUH

#include "codelets/launch.cuh"

static __device__ inline double sfx_combine_pair(double a, double b, bool is_sum)
{
    return is_sum ? a + b : fmax(a, b);
}

/* Every thread of a block, whose size is a multiple of a warp, must call it. */
template <int Sums, int Maxima>
static __device__ void sfx_block_reduce(const double *values, double *partials)
{
    __shared__ double of_warps[Sums + Maxima][SFX_WARP];
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    int warps = blockDim.x * blockDim.y * blockDim.z / SFX_WARP;
    SFX_UNROLL
    for (int i = 0; i < Sums + Maxima; i++) {
        double value = values[i];
        for (int offset = SFX_WARP / 2; offset > 0; offset /= 2)
            value = sfx_combine_pair(value, __shfl_down_sync(~0U, value, offset), i < Sums);
        if (thread % SFX_WARP == 0)
            of_warps[i][thread / SFX_WARP] = value;
    }
    __syncthreads();
    if (thread >= Sums + Maxima)
        return;
    double value = of_warps[thread][0];
    for (int warp = 1; warp < warps; warp++)
        value = sfx_combine_pair(value, of_warps[thread][warp], thread < Sums);
    size_t blocks = (size_t)gridDim.x * gridDim.y * gridDim.z;
    partials[thread * blocks + (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x] =
        value;
}

/* A block per total. */
static __global__ void sfx_finish_kernel(const double *partials, size_t count, int sums,
                                         double *totals)
{
    __shared__ double values[SFX_BLOCK];
    bool is_sum = (int)blockIdx.x < sums;
    double value = is_sum ? 0 : -INFINITY;
    for (size_t i = threadIdx.x; i < count; i += SFX_BLOCK)
        value = sfx_combine_pair(value, partials[blockIdx.x * count + i], is_sum);
    values[threadIdx.x] = value;
    for (int half = SFX_BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if ((int)threadIdx.x < half)
            values[threadIdx.x] = value =
                sfx_combine_pair(value, values[threadIdx.x + half], is_sum);
    }
    if (threadIdx.x == 0)
        totals[blockIdx.x] = value;
}

/* After a kernel that was launched on `blocks`. */
static inline void sfx_finish_reduction(const double *partials, dim3 blocks, int sums, int maxima,
                                        double *totals)
{
    sfx_launch(sfx_finish_kernel, sums + maxima, SFX_BLOCK, partials,
               (size_t)blocks.x * blocks.y * blocks.z, sums, totals);
}

#endif
