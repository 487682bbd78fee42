/* Exact and approximate inverses of the Poisson operator of codelets/les/poisson.h.
 *
 * The operator is singular: constants are in its null space. A right-hand side whose integral is
 * not quite zero must do no harm. Results are bit-identical under any scheduler. */
#ifndef SFX_GRAPHS_LES_INVERSE_H
#define SFX_GRAPHS_LES_INVERSE_H

#include "graphs/les/domain.h"

struct sfx_inverse_needs {
    double bytes;         /* of this rank's handles */
    size_t scratch_bytes; /* of the domain's scratch */
};

struct sfx_inverse_type {
    const char *name;
    /* Before the tiles are cut: narrows the axes' `unit` and `least` to what it can work with. */
    void (*constrain)(const struct sfx_terrain *terrain, struct sfx_tiling *tiling);
    /* After that, before the runtime starts. */
    struct sfx_inverse_needs (*needs)(const struct sfx_les_domain *domain, bool single);

    /* `input` and `output` are created arrays of one field, shaped by sfx_les_shape. The domain's
     * scratch exists by now. Collective. */
    void *(*create)(const struct sfx_les_domain *domain, struct sfx_array *input,
                    struct sfx_array *output);
    /* Submits the tasks that set the own cells of the output. The input's ghosts are undefined, and
     * its cells may be destroyed. */
    void (*submit)(void *inverse);
    void (*destroy)(void *inverse);
};

/* In either precision. Exact on flat ground; over terrain, that of flat ground at the mean height.
 */
extern const struct sfx_inverse_type sfx_fft_inverse;

/* In single precision only. */
extern const struct sfx_inverse_type sfx_multigrid_inverse, sfx_jacobi_inverse;

#endif
