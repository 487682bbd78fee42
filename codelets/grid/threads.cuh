/* How kernels spread over a tile: a block is a patch of columns, and each of its
 * threads climbs some levels of one. */
#ifndef SFX_CODELETS_GRID_THREADS_CUH
#define SFX_CODELETS_GRID_THREADS_CUH

#include "codelets/reduce.cuh"

struct sfx_spread {
    dim3 blocks, threads;
};

/* A patch is `width` wide, unless the tile is narrower or has too few rows. */
static inline sfx_spread sfx_spread_over(int columns, int rows, int patch_size, int climbs,
                                         int width = 2 * SFX_WARP)
{
    while (width > 1 && width / 2 >= columns)
        width /= 2;
    while (width < patch_size && patch_size / width / 2 >= rows)
        width *= 2;
    int height = patch_size / width;
    return {dim3(SFX_CEIL_DIV(columns, width), SFX_CEIL_DIV(rows, height), climbs),
            dim3(width, height)};
}

/* Cuts the columns into climbs that are long enough to reuse the levels that they have loaded. */
static inline sfx_spread sfx_spread_cells(int columns, int rows, int levels)
{
    const int climb = (size_t)columns * rows * levels > 4000000 ? 16 : 4;
    return sfx_spread_over(columns, rows, SFX_BLOCK, SFX_CEIL_DIV(levels, climb));
}

struct sfx_climb {
    int i, j;
    int begin, end; /* no levels for a thread outside the tile */
};

static __device__ inline sfx_climb sfx_own_climb(int columns, int rows, int levels)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int j = blockIdx.y * blockDim.y + threadIdx.y;
    int length = SFX_CEIL_DIV(levels, gridDim.z);
    int begin = blockIdx.z * length;
    return {i, j, begin, i < columns && j < rows ? min(begin + length, levels) : begin};
}

/* Asks for a cell ahead of its use, so that a climbing thread seldom waits for memory. */
template <typename Item> static __device__ void sfx_prefetch(const Item *item)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(item));
}

/* The instance of a kernel template for two flags. */
#define SFX_INSTANCE(kernel, first, second)                                                        \
    ((first) ? ((second) ? kernel<true, true> : kernel<true, false>)                               \
             : ((second) ? kernel<false, true> : kernel<false, false>))

#endif
