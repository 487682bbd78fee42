#include "codelets/reduce.cuh"
#include "codelets/vlasov/observe.h"

static __global__ void __launch_bounds__(SFX_BLOCK)
    observe_kernel(const __grid_constant__ sfx_vlasov_observe o, double *partials)
{
    double totals[SFX_VLASOV_TOTALS] = {0};
    for (int index = blockIdx.x; index < o.quadrature.run_count; index += gridDim.x) {
        sfx_weight_run run = o.quadrature.runs[index];
        for (int i = threadIdx.x; i < run.count; i += blockDim.x)
            sfx_vlasov_observe_node(&o, run, i, totals);
    }
    sfx_block_reduce<SFX_VLASOV_TOTALS, 0>(totals, partials);
}

void sfx_vlasov_observe_cuda(void *buffers[], void *arguments)
{
    const sfx_vlasov_observe *o = sfx_vlasov_find_observed(buffers, arguments);
    auto *partials = (double *)sfx_buffer(buffers, o->buffers.partials);
    unsigned blocks = SFX_MIN(o->quadrature.run_count, (int)SFX_VLASOV_OBSERVE_BLOCKS);
    sfx_launch(observe_kernel, blocks, SFX_BLOCK, *o, partials);
    if (o->totals)
        sfx_finish_reduction(partials, blocks, SFX_VLASOV_TOTALS, 0, o->totals);
}
