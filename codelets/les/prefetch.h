/* What a core's sweeps ask for ahead of time. A level beyond the top is harmless. */
#ifndef SFX_CODELETS_LES_PREFETCH_H
#define SFX_CODELETS_LES_PREFETCH_H

#include "codelets/les/view.h"
#include "codelets/sweep.h"

SFX_INLINE void sfx_prefetch_cell(const struct sfx_les_view *v, enum sfx_les_role role, int field,
                                  ptrdiff_t i, int j, int k)
{
    __builtin_prefetch(sfx_cell(v, role, field, i, j, k));
}

/* What is new to a stencil that moves up from level k. */
SFX_INLINE void sfx_prefetch_stencil(const struct sfx_les_view *v, enum sfx_les_role role,
                                     int field, ptrdiff_t i, int j, int k)
{
    sfx_prefetch_cell(v, role, field, i, j - 1, k + 2);
    sfx_prefetch_cell(v, role, field, i, j, k + 2);
    sfx_prefetch_cell(v, role, field, i, j + 1, k + 2);
}

#endif
