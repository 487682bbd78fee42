#include "codelets/launch.cuh"
#include "codelets/site/sample.h"

static __global__ void maps_kernel(const __grid_constant__ sfx_site_view v)
{
    int n = (int)sfx_item();
    if (n < v.g.columns * v.g.rows)
        sfx_site_map_column(&v, n % v.g.columns, n / v.g.columns, (int)blockIdx.y);
}

static __global__ void taps_kernel(const __grid_constant__ sfx_site_view v)
{
    if ((int)sfx_item() < v.count * SFX_SITE_TAPS)
        sfx_site_tap(&v, (int)sfx_item());
}

static __global__ void probes_kernel(const __grid_constant__ sfx_site_view v)
{
    if ((int)sfx_item() < v.count)
        sfx_site_probe(&v, (int)sfx_item());
}

SFX_CUDA_STAGE(sfx_site_maps)
{
    sfx_site_view v = sfx_site_view_of(arguments, buffers);
    dim3 blocks(SFX_CEIL_DIV(v.g.columns * v.g.rows, (int)SFX_BLOCK), v.count);
    sfx_launch(maps_kernel, blocks, SFX_BLOCK, v);
}

SFX_CUDA_STAGE(sfx_site_taps)
{
    sfx_site_view v = sfx_site_view_of(arguments, buffers);
    sfx_launch_items(taps_kernel, (size_t)v.count * SFX_SITE_TAPS, v);
}

SFX_CUDA_STAGE(sfx_site_probes)
{
    sfx_site_view v = sfx_site_view_of(arguments, buffers);
    sfx_launch_items(probes_kernel, v.count, v);
}
