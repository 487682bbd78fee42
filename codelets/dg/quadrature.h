/* The weights of a group's nodes. The subcells of an affine macrocell share theirs. */
#ifndef SFX_CODELETS_DG_QUADRATURE_H
#define SFX_CODELETS_DG_QUADRATURE_H

#include "base/portable.h"

enum {
    SFX_LONGEST_RUN = 4096 /* nodes; a block of GPU threads takes a run at a time */
};

/* Node first + i has the weight at weights + i % period. */
struct sfx_weight_run {
    int first, count, weights, period;
};

/* A buffer holds the runs, and then the weights. */
struct sfx_quadrature {
    const struct sfx_weight_run *runs;
    int run_count;
};

SFX_INLINE const double *sfx_run_weights(struct sfx_quadrature quadrature,
                                         struct sfx_weight_run run)
{
    return (const double *)(quadrature.runs + quadrature.run_count) + run.weights;
}

#endif
