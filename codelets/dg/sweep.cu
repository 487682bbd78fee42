/* One kernel runs all the levels of a solve, with a barrier after each. A thread takes a node of a
 * cell, or a row; blockIdx.y is the component and blockIdx.z the lane. */
#include <cooperative_groups.h>

#include "codelets/dg/sweep.h"
#include "codelets/launch.cuh"

enum {
    THREADS = 512 /* no cell has more nodes */
};

struct batch {
    struct {
        sfx_sweep_pass pass;
        int components, pitch, work_pitch;
    } lanes[SFX_MOST_LANES];
    int level_count; /* of the longest */
};

static __device__ void gather_level(const sfx_sweep_pass &pass, sfx_sweep_level level)
{
    for (size_t row = sfx_item(); row < (size_t)level.count; row += (size_t)gridDim.x * THREADS)
        sfx_sweep_gather(&pass, pass.rows[level.first + row]);
}

static __device__ double multiply(const double *__restrict__ row, const double *right, int nodes,
                                  int pitch)
{
    double y = 0;
#pragma unroll 9
    for (int j = 0; j < nodes; j++)
        y += __ldg(row + j * pitch) * right[j];
    return y;
}

/* The right-hand sides alternate between two halves of `shared`, which spares a barrier. */
static __device__ void solve_level(const sfx_sweep_pass &pass, sfx_sweep_level level,
                                   double (*shared)[THREADS])
{
    int per_block = THREADS / level.nodes;
    int member = threadIdx.x / level.nodes, i = threadIdx.x % level.nodes;
    int half = 0;
    for (int first = blockIdx.x * per_block; first < level.count; first += gridDim.x * per_block) {
        bool active = member < per_block && first + member < level.count;
        sfx_sweep_cell cell = pass.cells[level.first + first + (active ? member : 0)];
        double *right = shared[half ^= 1] + member * level.nodes;
        if (active) {
            double value;
            SFX_SWEEP_RIGHT_SIDE(value, &pass, &cell, i, pass.dimension, level.pitch,
                                 SFX_LOAD_NUMBER);
            right[i] = value;
        }
        __syncthreads();
        if (!active)
            continue;
        const double *inverse =
            sfx_sweep_block(pass.blocks, cell.block) + pass.dimension * level.pitch;
        double y = multiply(inverse + i, right, level.nodes, level.pitch);
        pass.work[cell.slot + i] = y;
        if (cell.node >= 0)
            SFX_SWEEP_UPDATE(y, &pass, cell.node + i, SFX_LOAD_NUMBER, SFX_STORE_NUMBER);
    }
}

template <bool OneBlock>
static __global__ void __launch_bounds__(THREADS) sweep_kernel(const __grid_constant__ batch all)
{
    __shared__ double shared[2][THREADS];
    const auto &lane = all.lanes[blockIdx.z];
    sfx_sweep_pass pass = lane.pass;
    sfx_sweep_select(&pass, blockIdx.y, lane.pitch, lane.work_pitch);
    int own_levels = (int)blockIdx.y < lane.components ? pass.level_count : 0;
    for (int index = 0; index < all.level_count; index++) {
        sfx_sweep_level level = index < own_levels ? pass.levels[index] : sfx_sweep_level{};
        if (level.nodes == 0)
            gather_level(pass, level);
        else
            solve_level(pass, level, shared);
        if (OneBlock)
            __syncthreads();
        else
            cooperative_groups::this_grid().sync();
    }
}

/* A barrier across blocks needs them all on the GPU at once, and costs more than a block's own. */
static dim3 choose_blocks(const sfx_sweep_arguments *a)
{
    const int turns_before_spreading = 4;
    int widest = 0, components = 1, per_multiprocessor;
    for (int lane = 0; lane < a->lane_count; lane++) {
        widest = SFX_MAX(widest, a->lanes[lane].widest);
        components = SFX_MAX(components, a->lanes[lane].components);
    }
    sfx_cuda_check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor,
                                                                 sweep_kernel<false>, THREADS, 0));
    int room = per_multiprocessor * sfx_cuda_multiprocessors() / (components * a->lane_count);
    int wanted = widest <= turns_before_spreading * THREADS ? 1 : SFX_CEIL_DIV(widest, THREADS);
    return dim3(SFX_MAX(SFX_MIN(wanted, room), 1), components, a->lane_count);
}

static void launch(batch all, dim3 blocks)
{
    void *parameters[] = {&all};
    if (blocks.x == 1)
        sfx_launch(sweep_kernel<true>, blocks, THREADS, all);
    else
        sfx_cuda_check(cudaLaunchCooperativeKernel(sweep_kernel<false>, blocks, THREADS, parameters,
                                                   0, starpu_cuda_get_local_stream()));
}

static void copy(double *to, const double *from, size_t bytes)
{
    if (from)
        sfx_cuda_copy(to, from, bytes);
    else
        sfx_cuda_zero(to, bytes);
}

void sfx_sweep_cuda(void *buffers[], void *arguments)
{
    static_assert(sizeof(batch) <= 4096, "a kernel's parameters are limited");
    auto *a = (const sfx_sweep_arguments *)arguments;
    dim3 blocks = choose_blocks(a);
    for (int solve = 0; solve < a->solves; solve++) {
        batch all = {};
        for (int i = 0; i < a->lane_count; i++) {
            const sfx_sweep_lane *lane = &a->lanes[i];
            all.lanes[i] = {sfx_sweep_pass_of(a, lane, buffers, solve), lane->components,
                            lane->pitch, lane->work_pitch};
            all.level_count = SFX_MAX(all.level_count, lane->level_count);
        }
        sfx_sweep_move(a, buffers, solve, false, copy);
        launch(all, blocks);
        sfx_sweep_move(a, buffers, solve, true, copy);
    }
}
