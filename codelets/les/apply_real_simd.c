#include "codelets/les/apply.h"
#include "codelets/les/prefetch.h"

SFX_INLINE void prefetch(const struct sfx_krylov_vectors *vectors, ptrdiff_t i,
                         struct sfx_line ahead)
{
    __builtin_prefetch(sfx_krylov_float(vectors, SFX_KRYLOV_GUESS, i, ahead.j + 1, ahead.k));
    __builtin_prefetch(sfx_krylov_real(vectors, SFX_KRYLOV_RESIDUAL, i, ahead.j, ahead.k));
    __builtin_prefetch(sfx_krylov_real(vectors, SFX_KRYLOV_SHADOW, i, ahead.j, ahead.k));
    __builtin_prefetch(sfx_krylov_real(vectors, SFX_KRYLOV_IMAGE, i, ahead.j, ahead.k));
}

SFX_INLINE void apply(struct sfx_les_view v, struct sfx_krylov_vectors vectors, bool terrain)
{
    struct sfx_krylov_columns sums = sfx_krylov_columns_in(v.scratch, v.g.columns);
    for (int j = 0; j < v.g.rows && !vectors.scalars->converged; j++) {
        for (int k = 0; k < v.g.levels; k++) {
            const struct sfx_layer layer = sfx_layer_at(&v.g, k);
            const struct sfx_line ahead = sfx_line_ahead(&v.g, j, k);
            SFX_MIXED_SWEEP(
                i, v.g.columns, prefetch(&vectors, i, ahead),
                sfx_krylov_add(sums, i, sfx_apply_cell(&v.g, &vectors, terrain, &layer, i, j)));
        }
    }
    sfx_krylov_total(sums, v.totals);
}

SFX_CPU_STAGE(sfx_les_apply)
{
    const struct sfx_les_arguments *a = arguments;
    const struct sfx_les_view v = sfx_les_view_of(a, buffers);
    const struct sfx_krylov_vectors vectors = sfx_krylov_vectors_of(&a->krylov, buffers);
    sfx_fill_guess(sfx_fill_ghosts_cpu, a, buffers);
    a->mesh.terrain ? apply(v, vectors, true) : apply(v, vectors, false);
}
