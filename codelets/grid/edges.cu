#include "codelets/grid/edges.h"
#include "codelets/launch.cuh"

/* A row of blocks per rectangle. */
static __global__ void copy_kernel(const __grid_constant__ sfx_copies copies)
{
    const sfx_copy &copy = copies.items[blockIdx.y];
    unsigned words = (unsigned)copy.width * copy.lines;
    for (unsigned word = sfx_item(); word < words; word += gridDim.x * blockDim.x) {
        size_t line = word / copy.width;
        size_t column = word % copy.width;
        copy.to[line * copy.to_pitch + column] = copy.from[line * copy.from_pitch + column];
    }
}

void sfx_copy_cuda(sfx_copies copies)
{
    const size_t most_blocks = 512;
    size_t words = 0;
    for (int i = 0; i < copies.count; i++)
        words = SFX_MAX(words, (size_t)copies.items[i].width * copies.items[i].lines);
    if (words > 0)
        sfx_launch(copy_kernel,
                   dim3(SFX_MIN(SFX_CEIL_DIV(words, SFX_BLOCK), most_blocks), copies.count),
                   SFX_BLOCK, copies);
}

void sfx_publish_cuda(void *buffers[], void *arguments)
{
    auto *a = (const sfx_publish_arguments *)arguments;
    sfx_copy_cuda(sfx_edge_copies(&a->edges, &a->tile, sfx_buffer(buffers, a->cells), buffers));
}
