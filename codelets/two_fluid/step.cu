/* A warp climbs a band of rows, a column to a lane. It sweeps along x by shuffles and keeps the
 * pipeline along y in registers, so a step reads and writes each cell once. */
#include "codelets/launch.cuh"
#include "codelets/two_fluid/pipeline.h"

enum {
    WARPS = 4,
    THREADS = WARPS * SFX_WARP
};

static __global__ void sides_kernel(const __grid_constant__ sfx_tf_step step)
{
    int ghost = (int)sfx_item();
    if (ghost < sfx_tf_ghost_count(&step.tile))
        sfx_tf_fill_ghost(&step.tile, step.sides, step.inflows, step.state, ghost);
}

static __device__ __forceinline__ sfx_tf_cell advance(const sfx_tf_step &step, sfx_tf_sweep sweep,
                                                      sfx_tf_pipeline *pipe, sfx_tf_cell cell,
                                                      int row)
{
    sfx_tf_parcel parcel = {cell};
    parcel.curvature = sweep.radial ? sfx_tf_curvature(&step, row) : 0;
    sfx_tf_stage_sides(&step, sweep, pipe, &parcel);
    sfx_tf_stage_contact(&step, sweep, &parcel);
    sfx_tf_stage_flux(&step, &parcel);
    sfx_tf_stage_move(&step, sweep, pipe, &parcel);
    return parcel.cell;
}

template <int Order>
static __device__ __forceinline__ sfx_tf_cell along_x(const sfx_tf_step &step, sfx_tf_cell cell)
{
    sfx_tf_pipeline unused = {};
    return step.tile.ghost_x > 0 ? advance(step, {0, Order, false}, &unused, cell, 0) : cell;
}

/* Tagged rates order as their bits do, and a maximum does not depend on who comes first. */
static __device__ void offer_rate(double *largest, double rate)
{
    for (int offset = SFX_WARP / 2; offset > 0; offset /= 2)
        rate = fmax(rate, __shfl_down_sync(~0U, rate, offset));
    if (threadIdx.x % SFX_WARP == 0)
        atomicMax((unsigned long long *)largest, (unsigned long long)sfx_bits_of(rate));
}

template <int Order, bool XFirst, bool Radial>
static __global__ void __launch_bounds__(THREADS, 3)
    sweeps_kernel(const __grid_constant__ sfx_tf_step step, int strips, int band)
{
    const sfx_tile &tile = step.tile;
    const int lane = threadIdx.x % SFX_WARP, spoilt = 2 * tile.ghost_x;
    const int warp = blockIdx.x * WARPS + threadIdx.x / SFX_WARP;
    const int column = warp % strips * (SFX_WARP - spoilt) + lane - spoilt; /* that comes out */
    const int read = min(column, tile.columns - 1) + tile.ghost_x;
    const bool writes = lane >= spoilt && column < tile.columns;
    const int begin = warp / strips * band, end = min(begin + band, tile.rows) + tile.ghost_y;
    if (begin >= tile.rows)
        return;

    sfx_tf_pipeline pipe = {};
    double rate = 0;
    sfx_tf_cell ahead = sfx_tf_cell_at(&tile, step.state, begin - tile.ghost_y, read);
    for (int row = begin - tile.ghost_y; row < end; row++) {
        sfx_tf_cell cell = ahead;
        ahead = sfx_tf_cell_at(&tile, step.state, min(row + 1, end - 1), read);
        if (XFirst)
            cell = along_x<Order>(step, cell);
        if (tile.ghost_y > 0)
            cell = advance(step, {1, Order, Radial}, &pipe, cell, row);
        const int done = row - tile.ghost_y;
        if (done < begin)
            continue;
        if (!XFirst)
            cell = along_x<Order>(step, cell);
        if (writes) {
            sfx_tf_store(step.next + sfx_tile_index(&tile, done, 0, column), tile.pitch, cell, 1);
            double own = sfx_tf_rate(&step.domain, tile.y0 + done, cell);
            rate =
                fmax(rate, sfx_tagged(own, sfx_tf_cell_number(&step.domain, &tile, done, column)));
        }
    }
    offer_rate(step.rate, rate);
}

template <int Order, bool XFirst> static void launch_sweeps(const sfx_tf_step &step)
{
    /* Tall bands repeat the fewest rows, but the blocks must fill the GPU several times. */
    const sfx_tile &tile = step.tile;
    const int strips = SFX_CEIL_DIV(tile.columns, SFX_WARP - 2 * tile.ghost_x);
    const int bands = SFX_CEIL_DIV(24 * WARPS * sfx_cuda_multiprocessors(), strips);
    const int band = SFX_MAX(SFX_MIN(tile.rows / bands, 512), 16);
    const int warps = strips * SFX_CEIL_DIV(tile.rows, band);
    sfx_launch(step.domain.axisymmetric ? sweeps_kernel<Order, XFirst, true>
                                        : sweeps_kernel<Order, XFirst, false>,
               SFX_CEIL_DIV(warps, WARPS), THREADS, step, strips, band);
}

void sfx_tf_step_cuda(void *buffers[], void *arguments)
{
    auto *a = (const sfx_tf_step_arguments *)arguments;
    const sfx_tf_step step = sfx_tf_step_of(a, buffers);
    sfx_copy_cuda(sfx_ghost_copies(&a->edges, &step.tile, step.state, buffers));
    if (sfx_tf_ghost_count(&step.tile) > 0)
        sfx_launch_items(sides_kernel, sfx_tf_ghost_count(&step.tile), step);
    sfx_cuda_zero(step.rate, sizeof *step.rate);
    if (step.order == 1)
        (step.x_first ? launch_sweeps<1, true> : launch_sweeps<1, false>)(step);
    else
        (step.x_first ? launch_sweeps<2, true> : launch_sweeps<2, false>)(step);
    sfx_copy_cuda(sfx_edge_copies(&a->edges, &step.tile, step.next, buffers));
}
