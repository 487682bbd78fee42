#include "codelets/atmosphere/forces.h"

#include <string.h>

SFX_INLINE void force_tile(struct sfx_forces f, bool given, bool canopy)
{
    const struct sfx_geometry *g = &f.v.g;
    real *largest = f.v.scratch; /* per column, so that the loop needs no reduction */
    memset(largest, 0, g->columns * sizeof(real));
    for (int j = 0; j < g->rows; j++) {
        for (int k = 0; k < g->levels; k++) {
            SFX_INDEPENDENT
            for (ptrdiff_t i = 0; i < g->columns; i++) {
                real rate = sfx_force_cell(&f, given, canopy, i, j, k);
                largest[i] = SFX_MAX(rate, largest[i]);
            }
        }
    }
    for (int i = 1; i < g->columns; i++)
        largest[0] = SFX_MAX(largest[i], largest[0]);
    if (f.v.totals)
        f.v.totals[0] = largest[0];
}

SFX_CPU_STAGE(sfx_forces)
{
    const struct sfx_forces f = sfx_forces_of(arguments, buffers);
    if (f.drag.origin)
        f.given.origin ? force_tile(f, true, true) : force_tile(f, false, true);
    else
        f.given.origin ? force_tile(f, true, false) : force_tile(f, false, false);
}
