/* Adds the observed fields, times the task's first weight, to their time integrals. */
#ifndef SFX_CODELETS_LES_AVERAGE_H
#define SFX_CODELETS_LES_AVERAGE_H

#include "codelets/les/observed.h"

SFX_DECLARE_STAGE(sfx_les_average);

SFX_INLINE void sfx_average_cell(const struct sfx_les_view *v, struct sfx_doubles sums,
                                 double weight, int field, ptrdiff_t i, int j, int k)
{
    *sfx_double_at(&v->g, sums, field, i, j, k) += weight * sfx_observed(v, field, i, j, k);
}

#endif
