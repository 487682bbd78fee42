#include "codelets/kinetic/boundary.h"
#include "codelets/launch.cuh"

template <sfx_kinetic_model Model, int Dimension>
static __global__ void __launch_bounds__(SFX_BLOCK)
    boundary_kernel(const __grid_constant__ sfx_kinetic_boundary_arguments b)
{
    if (sfx_item() < (size_t)b.traces.count)
        sfx_kinetic_reflect({Model, Dimension}, &b, (int)sfx_item(), 1);
}

void sfx_kinetic_boundary_cuda(void *buffers[], void *arguments)
{
    auto *b = (sfx_kinetic_boundary_arguments *)arguments;
    sfx_kinetic_find_boundary(b, buffers);
#define REFLECT(model, dimension)                                                                  \
    sfx_launch_items(boundary_kernel<model, dimension>, b->traces.count, *b)
    SFX_WITH_VARIANT(b->state.variant, REFLECT);
}
