#include "codelets/kinetic/observe.h"
#include "codelets/reduce.cuh"

enum {
    MAXIMA = SFX_KINETIC_TOTALS - SFX_KINETIC_SUMS
};

template <sfx_kinetic_model Model, int Dimension>
static __global__ void __launch_bounds__(SFX_BLOCK)
    observe_kernel(const __grid_constant__ sfx_kinetic_observe o, double *partials)
{
    double totals[SFX_KINETIC_TOTALS];
    sfx_kinetic_clear_totals(totals);
    for (int index = blockIdx.x; index < o.quadrature.run_count; index += gridDim.x) {
        sfx_weight_run run = o.quadrature.runs[index];
        const double *weights = sfx_run_weights(o.quadrature, run);
        for (int i = threadIdx.x; i < run.count; i += blockDim.x)
            sfx_kinetic_observe_node({Model, Dimension}, &o, run.first + i, weights[i % run.period],
                                     totals);
        __syncthreads();
        for (int i = threadIdx.x; i < run.count; i += blockDim.x)
            sfx_kinetic_observe_curl({Model, Dimension}, &o, run, i, i + 1, totals);
    }
    for (int index = (int)sfx_item(); index < o.boundary.traces.count;
         index += gridDim.x * blockDim.x)
        sfx_kinetic_add_force({Model, Dimension}, &o.boundary, index, totals + SFX_KINETIC_FORCE);
    sfx_block_reduce<SFX_KINETIC_SUMS, MAXIMA>(totals, partials);
}

void sfx_kinetic_observe_cuda(void *buffers[], void *arguments)
{
    auto *o = (sfx_kinetic_observe *)arguments;
    sfx_kinetic_find_observed(o, buffers);
    auto *partials = (double *)sfx_buffer(buffers, o->buffers.partials);
    auto *totals = (double *)sfx_buffer(buffers, o->buffers.totals);
    unsigned blocks = SFX_MIN(o->quadrature.run_count, (int)SFX_KINETIC_OBSERVE_BLOCKS);
#define OBSERVE(model, dimension)                                                                  \
    sfx_launch(observe_kernel<model, dimension>, blocks, SFX_BLOCK, *o, partials)
    SFX_WITH_VARIANT(o->boundary.state.variant, OBSERVE);
    if (totals)
        sfx_finish_reduction(partials, blocks, SFX_KINETIC_SUMS, MAXIMA, totals);
}
