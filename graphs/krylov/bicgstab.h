/* Bi-CGStab as a task graph, for any operator on tiled arrays. See codelets/krylov/krylov.h. */
#ifndef SFX_GRAPHS_KRYLOV_BICGSTAB_H
#define SFX_GRAPHS_KRYLOV_BICGSTAB_H

#include "codelets/krylov/krylov.h"
#include "graphs/runtime/array.h"
#include "graphs/runtime/reduction.h"

struct sfx_bicgstab {
    /* Set by the owner. A vector is `planes` planes of an array, and may be overwritten. */
    struct sfx_vector {
        struct sfx_array *array;
        int first_plane;
    } vectors[SFX_KRYLOV_VECTORS];
    int planes;
    double tolerance; /* relative to the right-hand side */
    int most_half_steps;
    void *context;
    /* Tasks that call sfx_krylov_begin on every cell and write the parts of `dots`. */
    void (*submit_begin)(void *context);
    /* Tasks that turn the input into the guess, call sfx_krylov_image, and write those parts. */
    void (*submit_image)(void *context);

    struct sfx_reduction dots;
    starpu_data_handle_t scalars;
    int half_step; /* being submitted */
    int expected;  /* half steps, from the last solve */
};

/* Collective, as is the solve. */
void sfx_bicgstab_create(struct sfx_bicgstab *solver);
/* Accepts a solver that is all zeros. */
void sfx_bicgstab_destroy(struct sfx_bicgstab *solver);

/* Improves x until it meets the tolerance, or the half steps run out. */
struct sfx_krylov_scalars sfx_bicgstab_solve(struct sfx_bicgstab *solver);

/* For the owner's callbacks: adds the vectors that they touch to a tile's task. */
struct sfx_krylov_buffers sfx_bicgstab_use(const struct sfx_bicgstab *solver, int tile,
                                           struct sfx_buffers *buffers);

#endif
