/* The weights of a group's nodes, and the means to differentiate there. The subcells of an affine
 * macrocell share theirs. */
#ifndef SFX_CODELETS_DG_QUADRATURE_H
#define SFX_CODELETS_DG_QUADRATURE_H

#include <stddef.h>

#include "base/portable.h"

enum {
    SFX_LONGEST_RUN = 4096 /* nodes; a block of GPU threads takes a run at a time */
};

/* Whole subcells of one macrocell. Node first + i has the weight at weights + i % period. */
struct sfx_weight_run {
    int first, count, weights, period;
    int nodes, degree[3]; /* of a subcell */
};

/* By degree. */
struct sfx_line_rules {
    double slopes[8][8][8]; /* at node i, of polynomial j */
    double tops[8][8];      /* from the values to the share of the highest Legendre polynomial */
};

/* A buffer holds the runs, and then the weights. If it was made with gradients, there follow for
 * each weight those of the subcell's coordinates, and the rules. */
struct sfx_quadrature {
    const struct sfx_weight_run *runs;
    int run_count, weight_count, dimension;
};

SFX_INLINE const double *sfx_run_weights(struct sfx_quadrature quadrature,
                                         struct sfx_weight_run run)
{
    return (const double *)(quadrature.runs + quadrature.run_count) + run.weights;
}

SFX_INLINE const double *sfx_quadrature_gradients(struct sfx_quadrature quadrature, size_t weight)
{
    return (const double *)(quadrature.runs + quadrature.run_count) + quadrature.weight_count +
           weight * quadrature.dimension * quadrature.dimension;
}

SFX_INLINE const struct sfx_line_rules *sfx_quadrature_rules(struct sfx_quadrature quadrature)
{
    return (const struct sfx_line_rules *)sfx_quadrature_gradients(quadrature,
                                                                   quadrature.weight_count);
}

/* That of the subcell's coordinate along an axis, at node i of a run. */
SFX_INLINE const double *sfx_run_gradient(struct sfx_quadrature quadrature,
                                          struct sfx_weight_run run, int i, int axis)
{
    return sfx_quadrature_gradients(quadrature, run.weights + i % run.period) +
           (size_t)axis * quadrature.dimension;
}

SFX_INLINE int sfx_run_stride(struct sfx_weight_run run, int axis)
{
    return (axis > 0 ? run.degree[0] + 1 : 1) * (axis > 1 ? run.degree[1] + 1 : 1);
}

/* How to differentiate along an axis at a node of a run, and at those whole periods after it. */
struct sfx_stencil {
    const double *slopes, *across;
    int first, stride, count; /* of the nodes on its line, counted from it */
};

SFX_INLINE struct sfx_stencil sfx_run_stencil(struct sfx_quadrature quadrature,
                                              struct sfx_weight_run run, int i, int axis)
{
    int stride = sfx_run_stride(run, axis), place = i / stride % (run.degree[axis] + 1);
    struct sfx_stencil stencil = {sfx_quadrature_rules(quadrature)->slopes[run.degree[axis]][place],
                                  sfx_run_gradient(quadrature, run, i, axis), -place * stride,
                                  stride, run.degree[axis] + 1};
    return stencil;
}

/* Adds an axis's share to the gradients of a vector at `node`. Its components lie `pitch` apart. */
SFX_INLINE void sfx_stencil_apply(struct sfx_stencil stencil, int dimension, const double *node,
                                  size_t pitch, double gradients[3][3])
{
    double slopes[3] = {0, 0, 0};
    node += stencil.first;
    for (int m = 0; m < stencil.count; m++, node += stencil.stride) {
        SFX_UNROLL
        for (int c = 0; c < dimension; c++)
            slopes[c] += stencil.slopes[m] * node[c * pitch];
    }
    SFX_UNROLL
    for (int k = 0; k < dimension * dimension; k++)
        gradients[k / dimension][k % dimension] +=
            slopes[k / dimension] * stencil.across[k % dimension];
}

#endif
