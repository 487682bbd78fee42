#define SFX_SINGLE
#include "codelets/multigrid/jacobi.h"

SFX_INLINE void divide(const struct sfx_jacobi_view *v, bool terrain)
{
    for (int j = 0; j < v->g.rows; j++) {
        for (int k = 0; k < v->g.levels; k++) {
            const struct sfx_layer layer = sfx_layer_at(&v->g, k);
            SFX_INDEPENDENT
            for (int i = 0; i < v->g.columns; i++)
                sfx_jacobi_cell(v, terrain, &layer, i, j);
        }
    }
}

void SFX_SIMD_DEFINE(sfx_jacobi)(void *buffers[], void *arguments)
{
    const struct sfx_jacobi_arguments *a = arguments;
    const struct sfx_jacobi_view view = sfx_jacobi_view_of(a, buffers);
    if (a->mesh.terrain)
        divide(&view, true);
    else
        divide(&view, false);
}
