/* The Poisson operator applied to the preconditioner's guess, for Bi-CGStab. */
#ifndef SFX_CODELETS_LES_APPLY_H
#define SFX_CODELETS_LES_APPLY_H

#define SFX_POTENTIAL float

#include "codelets/krylov/vectors.h"
#include "codelets/les/poisson.h"
#include "codelets/les/view.h"

static inline void sfx_fill_guess(sfx_fill_function *fill, const struct sfx_les_arguments *a,
                                  void *buffers[])
{
    const struct sfx_mirror even = {{{false}}, NULL};
    fill(&a->guess_mesh, &a->edges, &even, 1,
         sfx_buffer(buffers, a->krylov.vectors[SFX_KRYLOV_GUESS].buffer), buffers);
}

SFX_INLINE struct sfx_krylov_dots sfx_apply_cell(const struct sfx_geometry *g,
                                                 const struct sfx_krylov_vectors *vectors,
                                                 bool terrain, const struct sfx_layer *layer,
                                                 ptrdiff_t i, int j)
{
    const struct sfx_krylov_array *guess = &vectors->arrays[SFX_KRYLOV_GUESS];
    struct sfx_layer in_guess = *layer;
    in_guess.up = layer->up ? guess->plane : 0;
    in_guess.down = layer->down ? -guess->plane : 0;
    real image =
        sfx_poisson(g, terrain, &in_guess, i, j,
                    sfx_krylov_float(vectors, SFX_KRYLOV_GUESS, i, j, layer->k), guess->row);
    return sfx_krylov_image(vectors, i, j, layer->k, image);
}

#endif
