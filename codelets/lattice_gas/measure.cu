#include "codelets/lattice_gas/measure.h"
#include "codelets/launch.cuh"

static __device__ void add_from_warp(double *total, double value)
{
    value = sfx_warp_sum(value);
    if (threadIdx.x % SFX_WARP == 0 && value != 0)
        atomicAdd(total, value);
}

static __global__ void measure_kernel(sfx_lg_sites sites, sfx_lg_cells sums, const double *supplied,
                                      double *totals)
{
    size_t threads = (size_t)gridDim.x * blockDim.x;
    int on_sites[SFX_LG_SITE_TOTALS] = {};
    for (size_t i = sfx_item(); i < (size_t)sites.tile.rows * sites.tile.columns; i += threads)
        sfx_lg_measure_word(&sites, i / sites.tile.columns, i % sites.tile.columns, on_sites);
    for (int i = 0; i < SFX_LG_SITE_TOTALS; i++)
        add_from_warp(totals + i, on_sites[i]);

    double sampled[2] = {};
    size_t cells = sums.values ? (size_t)sums.tile.rows * sums.tile.columns : 0;
    for (size_t i = sfx_item(); i < cells; i += threads)
        sfx_lg_measure_cell(&sums, i / sums.tile.columns, i % sums.tile.columns, sampled);
    for (int axis = 0; axis < 2; axis++)
        add_from_warp(totals + SFX_LG_SAMPLED_MOMENTUM + axis, sampled[axis]);

    if (sfx_item() < 2)
        totals[SFX_LG_SUPPLIED_MOMENTUM + sfx_item()] = supplied[sfx_item()];
}

void sfx_lg_measure_cuda(void *buffers[], void *arguments)
{
    auto *a = (sfx_lg_measure_arguments *)arguments;
    sfx_lg_find_measured(a, buffers);
    auto *totals = (double *)sfx_buffer(buffers, a->buffers.totals);
    size_t words = (size_t)a->sites.tile.rows * a->sites.tile.columns;
    size_t most_threads = (size_t)4 * SFX_BLOCK * sfx_cuda_multiprocessors();
    sfx_cuda_zero(totals, SFX_LG_TOTALS * sizeof(double));
    sfx_launch_items(measure_kernel, SFX_MIN(SFX_CEIL_DIV(words, 4), most_threads), a->sites,
                     a->sums, (const double *)sfx_buffer(buffers, a->buffers.supplied), totals);
}
