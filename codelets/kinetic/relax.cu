#include "codelets/kinetic/shock.h"
#include "codelets/launch.cuh"

/* A block per run: its threads gauge the nodes, and then each treats whole subcells. */
template <sfx_kinetic_model Model, int Dimension>
static __global__ void shock_kernel(const __grid_constant__ sfx_kinetic_relax r)
{
    sfx_weight_run run = r.quadrature.runs[blockIdx.x];
    for (int i = threadIdx.x; i < run.count; i += blockDim.x)
        sfx_kinetic_gauge({Model, Dimension}, &r, run.first + i);
    __syncthreads();
    for (int first = threadIdx.x * run.nodes; first < run.count; first += blockDim.x * run.nodes)
        sfx_shock_treat({Model, Dimension}, &r, run, first);
}

template <sfx_kinetic_model Model, int Dimension>
static __global__ void __launch_bounds__(SFX_BLOCK)
    relax_kernel(const __grid_constant__ sfx_kinetic_relax r)
{
    if (sfx_item() < (size_t)r.state.count)
        sfx_kinetic_relax_node({Model, Dimension}, &r, (int)sfx_item());
}

template <sfx_kinetic_model Model, int Dimension> static void relax(const sfx_kinetic_relax &r)
{
    if constexpr (Model == SFX_EULER || Model == SFX_ISOTHERMAL)
        if (r.gauged)
            sfx_launch(shock_kernel<Model, Dimension>, r.quadrature.run_count, SFX_BLOCK, r);
    sfx_launch_items(relax_kernel<Model, Dimension>, r.state.count, r);
}

void sfx_kinetic_relax_cuda(void *buffers[], void *arguments)
{
    auto *r = (sfx_kinetic_relax *)arguments;
    sfx_kinetic_find_relaxed(r, buffers);
#define RELAX(model, dimension) relax<model, dimension>(*r)
    SFX_WITH_VARIANT(r->state.variant, RELAX);
}
