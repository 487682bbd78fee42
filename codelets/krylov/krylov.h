/* Bi-CGStab with a right preconditioner, in half steps that are all alike:
 *
 *     guess = M input                      the preconditioner, in single precision
 *     image = A guess, and five dots       the operator, which calls sfx_krylov_image
 *     decide                               the scalars, from the dots, on the device
 *     update                               x, the residual, and the next input
 *
 * One reduction serves a half step, because the norm of the next residual follows from the dots.
 * The guess enters x and the residual alike, so the preconditioner's round-off limits no accuracy.
 * Once the solve has converged, further half steps change nothing. */
#ifndef SFX_CODELETS_KRYLOV_KRYLOV_H
#define SFX_CODELETS_KRYLOV_KRYLOV_H

#include "codelets/grid/tile.h"
#include "codelets/real.h"

enum sfx_krylov_vector {
    SFX_KRYLOV_X,
    SFX_KRYLOV_RESIDUAL,
    SFX_KRYLOV_SHADOW,
    SFX_KRYLOV_DIRECTION,
    SFX_KRYLOV_FIRST_IMAGE, /* of the direction */
    SFX_KRYLOV_SECOND_IMAGE,
    /* Other names for those above, which change from one half step to the next. */
    SFX_KRYLOV_IMAGE,
    SFX_KRYLOV_OLD_DIRECTION, /* at first the shadow, which saves a copy */
    SFX_KRYLOV_INPUT,         /* floats, as is the guess */
    SFX_KRYLOV_GUESS,
    SFX_KRYLOV_VECTORS
};

/* The sums of a half step. The start uses the first three for the squares of the right-hand side,
 * of the residual and of the round-off in it. */
enum sfx_krylov_dot {
    SFX_KRYLOV_IMAGE_IMAGE,
    SFX_KRYLOV_RESIDUAL_RESIDUAL,
    SFX_KRYLOV_IMAGE_RESIDUAL,
    SFX_KRYLOV_IMAGE_SHADOW,
    SFX_KRYLOV_RESIDUAL_SHADOW,
    SFX_KRYLOV_DOTS
};

struct sfx_krylov_scalars {
    double right_side, residual, goal; /* squares of norms */
    double rho, alpha;
    double length, beta; /* for the update: alpha or omega, and beta */
    int half_steps;      /* that were needed so far */
    bool converged;
    bool idle;    /* the update has nothing to do */
    bool restart; /* after a breakdown, the shadow becomes the residual again */
};

/* Where a task finds them. A vector is some planes of a tiled array, so several may share one. */
struct sfx_krylov_buffers {
    struct sfx_krylov_place {
        int buffer;
        ptrdiff_t origin; /* of the first own cell, in items */
        int row, plane;   /* strides */
    } vectors[SFX_KRYLOV_VECTORS];
    int scalars;
};

struct sfx_krylov_update_arguments {
    bool single;
    int columns, rows, planes;
    struct sfx_krylov_buffers buffers;
};

/* Buffer 0 holds the scalars, and buffer 1 the dots. */
struct sfx_krylov_decide_arguments {
    bool start;
    double tolerance;
};

SFX_DECLARE_STAGE(sfx_krylov_update);
extern struct starpu_codelet sfx_krylov_decide_codelet;
SFX_C_LINKAGE sfx_stage sfx_krylov_decide_cuda;

#endif
