#include "codelets/launch.cuh"
#include "codelets/two_fluid/fields.h"

static __global__ void fields_kernel(const __grid_constant__ sfx_tf_fields f, const double *state,
                                     double *snapshot)
{
    size_t row = sfx_item() / f.tile.columns;
    if (row < (size_t)f.tile.rows)
        sfx_tf_fields_of_cell(&f, state, snapshot, (int)row, (int)(sfx_item() % f.tile.columns));
}

void sfx_tf_fields_cuda(void *buffers[], void *arguments)
{
    auto *f = (const sfx_tf_fields *)arguments;
    auto *state = (double *)sfx_buffer(buffers, f->buffers.state);
    sfx_copy_cuda(sfx_ghost_copies(&f->edges, &f->tile, state, buffers));
    sfx_launch_items(fields_kernel, (size_t)f->tile.rows * f->tile.columns, *f,
                     (const double *)state, (double *)sfx_buffer(buffers, f->buffers.snapshot));
}
