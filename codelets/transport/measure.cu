#include "codelets/reduce.cuh"
#include "codelets/transport/measure.h"

enum {
    MAXIMA = SFX_TRANSPORT_TOTALS - SFX_TRANSPORT_SUMS
};

static __global__ void measure_kernel(sfx_transport_measure m, double *partials)
{
    double totals[SFX_TRANSPORT_TOTALS] = SFX_TRANSPORT_NO_TOTALS;
    for (int index = blockIdx.x; index < m.quadrature.run_count; index += gridDim.x) {
        sfx_weight_run run = m.quadrature.runs[index];
        const double *weights = sfx_run_weights(m.quadrature, run);
        for (int i = threadIdx.x; i < run.count; i += blockDim.x)
            sfx_transport_measure_node(&m, run.first + i, weights[i % run.period], totals);
    }
    for (int index = (int)sfx_item(); index < m.boundary_count; index += gridDim.x * blockDim.x)
        sfx_transport_measure_boundary(&m, index, totals);
    sfx_block_reduce<SFX_TRANSPORT_SUMS, MAXIMA>(totals, partials);
}

void sfx_transport_measure_cuda(void *buffers[], void *arguments)
{
    auto m = *(const sfx_transport_measure *)arguments;
    sfx_transport_find_measured(&m, buffers);
    auto *partials = (double *)sfx_buffer(buffers, m.buffers.scratch);
    unsigned blocks = SFX_MIN(m.quadrature.run_count, (int)SFX_TRANSPORT_MEASURE_BLOCKS);
    sfx_launch(measure_kernel, blocks, SFX_BLOCK, m, partials);
    sfx_finish_reduction(partials, blocks, SFX_TRANSPORT_SUMS, MAXIMA,
                         (double *)sfx_buffer(buffers, m.buffers.totals));
}
