#include "codelets/reduce.cuh"
#include "codelets/two_fluid/measure.h"

static __global__ void measure_kernel(const __grid_constant__ sfx_tf_measure m, const double *state,
                                      double *partials)
{
    double totals[SFX_TF_TOTALS];
    sfx_tf_start_totals(totals);
    for (int row = blockIdx.y; row < m.tile.rows; row += gridDim.y) {
        for (int column = (int)sfx_item(); column < m.tile.columns; column += gridDim.x * SFX_BLOCK)
            sfx_tf_measure_cell(&m.domain.fluids, sfx_tf_cell_at(&m.tile, state, row, column),
                                sfx_tf_volume(&m, row), totals);
    }
    sfx_block_reduce<SFX_TF_SUMS, SFX_TF_TOTALS - SFX_TF_SUMS>(totals, partials);
}

void sfx_tf_measure_cuda(void *buffers[], void *arguments)
{
    auto *m = (const sfx_tf_measure *)arguments;
    auto *partials = (double *)sfx_buffer(buffers, m->buffers.partials);
    auto *totals = (double *)sfx_buffer(buffers, m->buffers.totals);
    const int across = SFX_MIN(SFX_CEIL_DIV(m->tile.columns, SFX_BLOCK), 32);
    const dim3 blocks(across, SFX_MIN(m->tile.rows, SFX_TF_MEASURE_BLOCKS / across));
    if (m->first_total > 0)
        sfx_cuda_zero(totals, m->first_total * sizeof *totals);
    sfx_launch(measure_kernel, blocks, SFX_BLOCK, *m,
               (const double *)sfx_buffer(buffers, m->buffers.state), partials);
    sfx_finish_reduction(partials, blocks, SFX_TF_SUMS, SFX_TF_TOTALS - SFX_TF_SUMS,
                         totals + m->first_total);
}
