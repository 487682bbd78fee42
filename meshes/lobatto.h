/* Gauss-Lobatto nodes on [0, 1], and Lagrange's polynomials on them. */
#ifndef SFX_MESHES_LOBATTO_H
#define SFX_MESHES_LOBATTO_H

enum {
    SFX_MOST_DEGREE = 7,
    SFX_MOST_LINE_NODES = SFX_MOST_DEGREE + 2 /* with those of sfx_lobatto_exact */
};

struct sfx_lobatto {
    int count;
    double x[SFX_MOST_LINE_NODES], weight[SFX_MOST_LINE_NODES];
    double slope[SFX_MOST_LINE_NODES][SFX_MOST_LINE_NODES]; /* at node i, of polynomial j */
};

/* Degree 0 stands for the third axis of a plane: one node at 0, of weight 1. */
const struct sfx_lobatto *sfx_lobatto(int degree);

/* The value of each polynomial at x. */
void sfx_lobatto_basis(const struct sfx_lobatto *rule, double x, double *values);

/* Enough points to integrate the product of two such polynomials exactly. */
const struct sfx_lobatto *sfx_lobatto_exact(void);

#endif
