/* How a row of blocks runs any level of a sweep, once the barrier behind the last has opened. */
#ifndef SFX_CODELETS_DG_LEVELS_CUH
#define SFX_CODELETS_DG_LEVELS_CUH

#include "codelets/barrier.cuh"
#include "codelets/dg/program.h"
#include "codelets/launch.cuh"

enum {
    THREADS = 512 /* no cell has more nodes */
};

static __device__ void gather_rows(const sfx_sweep_pass &pass, sfx_sweep_level level,
                                   const sfx_barrier *barrier)
{
    sfx_barrier_wait(barrier);
    for (size_t row = sfx_item(); row < (size_t)level.count; row += (size_t)gridDim.x * THREADS)
        sfx_sweep_gather(&pass, pass.rows[level.first + row]);
}

/* Cells of any size, a thread to a node. The right-hand sides alternate between two parts of
 * `shared`, which spares a barrier. */
static __device__ void solve_cells(const sfx_sweep_pass &pass, sfx_sweep_level level,
                                   const sfx_barrier *barrier, double *shared)
{
    int per_block = THREADS / level.nodes;
    int member = threadIdx.x / level.nodes, i = threadIdx.x % level.nodes;
    int half = 0;
    sfx_barrier_wait(barrier);
    for (int first = blockIdx.x * per_block; first < level.count; first += gridDim.x * per_block) {
        bool active = member < per_block && first + member < level.count;
        sfx_sweep_cell cell = pass.cells[level.first + first + (active ? member : 0)];
        double *right = shared + (half ^= 1) * THREADS + member * level.nodes;
        if (active) {
            double value;
            SFX_SWEEP_RIGHT_SIDE(value, &pass, &cell, i, pass.dimension, level.pitch,
                                 SFX_LOAD_NUMBER);
            right[i] = value;
        }
        __syncthreads();
        if (!active)
            continue;
        const double *row =
            sfx_sweep_block(pass.blocks, cell.block) + pass.dimension * level.pitch + i;
        double y = 0;
#pragma unroll 16
        for (int j = 0; j < level.nodes; j++)
            y += __ldg(row + j * level.pitch) * right[j];
        pass.work[cell.slot + i] = y;
        if (cell.node >= 0)
            SFX_SWEEP_UPDATE(y, &pass, cell.node + i, SFX_LOAD_NUMBER, SFX_STORE_NUMBER);
    }
}

#endif
