#include "codelets/maxwell/measure.h"
#include "codelets/reduce.cuh"

enum {
    MAXIMA = SFX_MAXWELL_TOTALS - SFX_MAXWELL_SUMS
};

static __global__ void measure_kernel(const __grid_constant__ sfx_maxwell_measure m,
                                      double *partials)
{
    double totals[SFX_MAXWELL_TOTALS] = {};
    for (int b = 0; b < m.batch_count; b++) {
        const sfx_maxwell_batch *batch = &m.batches[b];
        unsigned count = batch->count * batch->nodes;
        for (unsigned item = (unsigned)sfx_item(); item < count; item += gridDim.x * blockDim.x)
            sfx_maxwell_measure_node(&m, batch, item / batch->nodes, item % batch->nodes, totals);
    }
    sfx_block_reduce<SFX_MAXWELL_SUMS, MAXIMA>(totals, partials);
}

void sfx_maxwell_measure_cuda(void *buffers[], void *arguments)
{
    static_assert(sizeof(sfx_maxwell_measure) + sizeof(double *) <= 4096,
                  "a kernel's parameters are limited");
    auto *m = (sfx_maxwell_measure *)arguments;
    sfx_maxwell_find_measured(m, buffers);
    auto *partials = (double *)sfx_buffer(buffers, m->buffers.partials);
    unsigned blocks = SFX_MIN(4 * sfx_cuda_multiprocessors(), (int)SFX_MAXWELL_MEASURE_BLOCKS);
    sfx_launch(measure_kernel, blocks, SFX_BLOCK, *m, partials);
    sfx_finish_reduction(partials, blocks, SFX_MAXWELL_SUMS, MAXIMA,
                         (double *)sfx_buffer(buffers, m->buffers.totals) + m->first_total);
}
