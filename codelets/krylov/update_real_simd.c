#include "codelets/krylov/vectors.h"

SFX_INLINE void update(struct sfx_krylov_update_arguments a, struct sfx_krylov_vectors vectors,
                       enum sfx_krylov_update kind)
{
    const real length = (real)vectors.scalars->length;
    const real beta = (real)vectors.scalars->beta;
    for (int j = 0; j < a.rows; j++) {
        for (int k = 0; k < a.planes; k++) {
            SFX_INDEPENDENT
            for (ptrdiff_t i = 0; i < a.columns; i++)
                sfx_krylov_update_cell(&vectors, kind, length, beta, i, j, k);
        }
    }
}

SFX_CPU_STAGE(sfx_krylov_update)
{
    const struct sfx_krylov_update_arguments *a = arguments;
    const struct sfx_krylov_vectors vectors = sfx_krylov_vectors_of(&a->buffers, buffers);
    if (vectors.scalars->idle)
        return;
    switch (sfx_krylov_update_kind(vectors.scalars)) {
    case SFX_KRYLOV_LAST:
        update(*a, vectors, SFX_KRYLOV_LAST);
        break;
    case SFX_KRYLOV_MIDWAY:
        update(*a, vectors, SFX_KRYLOV_MIDWAY);
        break;
    case SFX_KRYLOV_ONWARD:
        update(*a, vectors, SFX_KRYLOV_ONWARD);
        break;
    case SFX_KRYLOV_AFRESH:
        update(*a, vectors, SFX_KRYLOV_AFRESH);
        break;
    }
}
