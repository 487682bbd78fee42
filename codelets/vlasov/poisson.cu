#include "codelets/launch.cuh"
#include "codelets/vlasov/poisson.h"

static __global__ void charge_kernel(const __grid_constant__ sfx_vlasov_charge c)
{
    if (sfx_item() < (size_t)c.columns)
        sfx_vlasov_charge_column(&c, (int)sfx_item());
}

void sfx_vlasov_charge_cuda(void *buffers[], void *arguments)
{
    const sfx_vlasov_charge *c = sfx_vlasov_find_charge(buffers, arguments);
    sfx_launch_items(charge_kernel, c->columns, *c);
}

/* One block. */
static __global__ void field_kernel(const __grid_constant__ sfx_vlasov_field f)
{
    __shared__ sfx_charge_sums sums;
    if (threadIdx.x == 0)
        sums = sfx_vlasov_scan_charges(&f);
    __syncthreads();
    for (int column = threadIdx.x; column < f.subcells * f.points; column += blockDim.x)
        sfx_vlasov_field_column(&f, sums, column);
}

void sfx_vlasov_field_cuda(void *buffers[], void *arguments)
{
    sfx_launch(field_kernel, 1, SFX_BLOCK, *sfx_vlasov_find_field(buffers, arguments));
}
