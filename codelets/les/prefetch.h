/* What a core's sweeps ask for ahead of time. A row beyond the last is harmless. */
#ifndef SFX_CODELETS_LES_PREFETCH_H
#define SFX_CODELETS_LES_PREFETCH_H

#include "codelets/les/view.h"
#include "codelets/sweep.h"

struct sfx_line {
    int j, k;
};

/* The line to fetch during line (j, k) of a sweep that climbs one row after another. The shorter
 * the lines, the more of them pass before memory answers; a stencil needs one more at once. */
SFX_INLINE struct sfx_line sfx_line_ahead(const struct sfx_geometry *g, int j, int k)
{
    const unsigned cells = 1024 / sizeof(real);
    const unsigned lines = 1 + SFX_CEIL_DIV(cells, g->columns);
    const int level = k + (int)(lines % g->levels);
    const bool wraps = level >= g->levels;
    return (struct sfx_line){j + (int)(lines / g->levels) + wraps,
                             wraps ? level - g->levels : level};
}

SFX_INLINE void sfx_prefetch_cell(const struct sfx_les_view *v, enum sfx_les_role role, int field,
                                  ptrdiff_t i, struct sfx_line line)
{
    __builtin_prefetch(sfx_cell(v, role, field, i, line.j, line.k));
}

/* With its neighbours along y. */
SFX_INLINE void sfx_prefetch_stencil(const struct sfx_les_view *v, enum sfx_les_role role,
                                     int field, ptrdiff_t i, struct sfx_line line)
{
    SFX_UNROLL
    for (int dj = -1; dj <= 1; dj++)
        __builtin_prefetch(sfx_cell(v, role, field, i, line.j + dj, line.k));
}

#endif
