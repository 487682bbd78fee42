/* Copies the fields of one cell into a tile's totals. */
#ifndef SFX_CODELETS_TWO_FLUID_PROBE_H
#define SFX_CODELETS_TWO_FLUID_PROBE_H

#include "codelets/two_fluid/fields.h"

/* Buffer 0 is the state, and buffer 1 the totals. */
struct sfx_tf_probe {
    struct sfx_tile tile;
    int row, column;
    int first_total;
};

SFX_INLINE void sfx_tf_read_probe(const struct sfx_tf_probe *probe, const double *state,
                                  double *totals)
{
    sfx_tf_unpack(sfx_tf_cell_at(&probe->tile, state, probe->row, probe->column),
                  totals + probe->first_total, 1);
}

extern struct starpu_codelet sfx_tf_probe_codelet;
SFX_C_LINKAGE void sfx_tf_probe_cuda(void *buffers[], void *arguments);

#endif
