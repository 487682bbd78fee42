#include "codelets/two_fluid/fields.h"

static void fields_cpu(void *buffers[], void *arguments)
{
    const struct sfx_tf_fields *f = arguments;
    double *state = sfx_buffer(buffers, f->buffers.state);
    double *snapshot = sfx_buffer(buffers, f->buffers.snapshot);
    sfx_copy_cpu(sfx_ghost_copies(&f->edges, &f->tile, state, buffers));
    for (int row = 0; row < f->tile.rows; row++) {
        for (int column = 0; column < f->tile.columns; column++)
            sfx_tf_fields_of_cell(f, state, snapshot, row, column);
    }
}

SFX_CODELET(sfx_tf_fields_codelet, "two_fluid_fields", fields_cpu, sfx_tf_fields_cuda);
