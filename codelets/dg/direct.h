/* The same implicit equations as one sparse matrix, factorised by KLU. It runs on cores only. */
#ifndef SFX_CODELETS_DG_DIRECT_H
#define SFX_CODELETS_DG_DIRECT_H

#include <stdint.h>

#include "codelets/dg/sweep.h"

/* By rows, without repeated entries. */
struct sfx_sparse {
    int64_t *first, *columns;
    double *values;
    size_t count, capacity;
};

struct sfx_factors;

/* Takes over the matrix, and `inflow`, which maps the boundary's row to the right-hand side. Sets
 * *factors even on failure. */
int sfx_factors_create(int size, struct sfx_sparse matrix, struct sfx_sparse inflow,
                       struct sfx_factors **factors);
void sfx_factors_destroy(struct sfx_factors *factors);

struct sfx_direct_arguments {
    struct sfx_factors *factors;
    int f, k;
    struct sfx_sweep_slices source, inflow;
    double tau;
    struct sfx_sweep_update update;
};

extern struct starpu_codelet sfx_direct_codelet;

#endif
