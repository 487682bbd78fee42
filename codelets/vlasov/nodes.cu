#include "codelets/launch.cuh"
#include "codelets/vlasov/nodes.h"

static __global__ void __launch_bounds__(SFX_BLOCK)
    moments_kernel(const __grid_constant__ sfx_vlasov_nodes n)
{
    if (sfx_item() < (size_t)n.state.count)
        sfx_vlasov_moments_node(&n, (int)sfx_item());
}

void sfx_vlasov_moments_cuda(void *buffers[], void *arguments)
{
    const sfx_vlasov_nodes *n = sfx_vlasov_find_nodes(buffers, arguments);
    sfx_launch_items(moments_kernel, n->state.count, *n);
}

static __global__ void __launch_bounds__(SFX_BLOCK)
    accelerate_kernel(const __grid_constant__ sfx_vlasov_nodes n)
{
    if (sfx_item() < (size_t)n.state.count)
        sfx_vlasov_accelerate_node(&n, (int)sfx_item());
}

void sfx_vlasov_accelerate_cuda(void *buffers[], void *arguments)
{
    const sfx_vlasov_nodes *n = sfx_vlasov_find_nodes(buffers, arguments);
    sfx_launch_items(accelerate_kernel, n->state.count, *n);
}

static __global__ void __launch_bounds__(SFX_BLOCK)
    collide_kernel(const __grid_constant__ sfx_vlasov_nodes n)
{
    if (sfx_item() < (size_t)n.state.count)
        sfx_vlasov_collide_node(&n, (int)sfx_item());
}

void sfx_vlasov_collide_cuda(void *buffers[], void *arguments)
{
    const sfx_vlasov_nodes *n = sfx_vlasov_find_nodes(buffers, arguments);
    sfx_launch_items(collide_kernel, n->state.count, *n);
}
