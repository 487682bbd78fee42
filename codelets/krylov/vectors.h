/* What Bi-CGStab does to one cell of its vectors. An operator calls sfx_krylov_begin and
 * sfx_krylov_image from its own kernels, so that the dot products cost no pass of their own. */
#ifndef SFX_CODELETS_KRYLOV_VECTORS_H
#define SFX_CODELETS_KRYLOV_VECTORS_H

#include <string.h>

#include "codelets/krylov/krylov.h"

struct sfx_krylov_array {
    void *origin;
    int row, plane;
};

struct sfx_krylov_vectors {
    struct sfx_krylov_array arrays[SFX_KRYLOV_VECTORS];
    const struct sfx_krylov_scalars *scalars;
};

static inline struct sfx_krylov_vectors
sfx_krylov_vectors_of(const struct sfx_krylov_buffers *places, void *buffers[])
{
    struct sfx_krylov_vectors vectors;
    for (int i = 0; i < SFX_KRYLOV_VECTORS; i++) {
        char *items = (char *)sfx_buffer(buffers, places->vectors[i].buffer);
        size_t size = i >= SFX_KRYLOV_INPUT ? sizeof(float) : sizeof(real);
        vectors.arrays[i].origin = items ? items + places->vectors[i].origin * size : NULL;
        vectors.arrays[i].row = places->vectors[i].row;
        vectors.arrays[i].plane = places->vectors[i].plane;
    }
    vectors.scalars = (const struct sfx_krylov_scalars *)sfx_buffer(buffers, places->scalars);
    return vectors;
}

SFX_INLINE sfx_index sfx_krylov_index(const struct sfx_krylov_array *array, ptrdiff_t i, int j,
                                      int k)
{
    return (sfx_index)j * array->row + (sfx_index)k * array->plane + (sfx_index)i;
}

SFX_INLINE real *sfx_krylov_real(const struct sfx_krylov_vectors *vectors,
                                 enum sfx_krylov_vector vector, ptrdiff_t i, int j, int k)
{
    return (real *)vectors->arrays[vector].origin +
           sfx_krylov_index(&vectors->arrays[vector], i, j, k);
}

SFX_INLINE float *sfx_krylov_float(const struct sfx_krylov_vectors *vectors,
                                   enum sfx_krylov_vector vector, ptrdiff_t i, int j, int k)
{
    return (float *)vectors->arrays[vector].origin +
           sfx_krylov_index(&vectors->arrays[vector], i, j, k);
}

/* One cell's terms. */
struct sfx_krylov_dots {
    double terms[SFX_KRYLOV_DOTS];
};

/* `image` is that of the first x, and `scale` the size of what cancelled in the right-hand side. */
SFX_INLINE struct sfx_krylov_dots sfx_krylov_begin(const struct sfx_krylov_vectors *vectors,
                                                   ptrdiff_t i, int j, int k, real right_side,
                                                   real image, real scale)
{
    real residual = right_side - image;
    double noise = 4 * SFX_EPSILON * scale;
    *sfx_krylov_real(vectors, SFX_KRYLOV_RESIDUAL, i, j, k) = residual;
    *sfx_krylov_real(vectors, SFX_KRYLOV_SHADOW, i, j, k) = residual;
    *sfx_krylov_float(vectors, SFX_KRYLOV_INPUT, i, j, k) = (float)residual;
    const struct sfx_krylov_dots dots = {
        {(double)right_side * right_side, (double)residual * residual, noise * noise, 0, 0}};
    return dots;
}

SFX_INLINE struct sfx_krylov_dots sfx_krylov_image(const struct sfx_krylov_vectors *vectors,
                                                   ptrdiff_t i, int j, int k, real image)
{
    double residual = *sfx_krylov_real(vectors, SFX_KRYLOV_RESIDUAL, i, j, k);
    double shadow = *sfx_krylov_real(vectors, SFX_KRYLOV_SHADOW, i, j, k);
    *sfx_krylov_real(vectors, SFX_KRYLOV_IMAGE, i, j, k) = image;
    const struct sfx_krylov_dots dots = {{(double)image * image, residual * residual,
                                          image * residual, image * shadow, residual * shadow}};
    return dots;
}

enum sfx_krylov_update {
    SFX_KRYLOV_LAST,   /* only x matters any more */
    SFX_KRYLOV_MIDWAY, /* after the first half of an iteration */
    SFX_KRYLOV_ONWARD, /* after the second */
    SFX_KRYLOV_AFRESH  /* after the second, and a breakdown */
};

SFX_INLINE enum sfx_krylov_update sfx_krylov_update_kind(const struct sfx_krylov_scalars *scalars)
{
    if (scalars->converged)
        return SFX_KRYLOV_LAST;
    return scalars->half_steps % 2 ? SFX_KRYLOV_MIDWAY
           : scalars->restart      ? SFX_KRYLOV_AFRESH
                                   : SFX_KRYLOV_ONWARD;
}

SFX_INLINE void sfx_krylov_update_cell(const struct sfx_krylov_vectors *vectors,
                                       enum sfx_krylov_update kind, real length, real beta,
                                       ptrdiff_t i, int j, int k)
{
    real *x = sfx_krylov_real(vectors, SFX_KRYLOV_X, i, j, k);
    real next_x = *x + length * *sfx_krylov_float(vectors, SFX_KRYLOV_GUESS, i, j, k);
    if (kind != SFX_KRYLOV_LAST) {
        real *residual = sfx_krylov_real(vectors, SFX_KRYLOV_RESIDUAL, i, j, k);
        real next = *residual - length * *sfx_krylov_real(vectors, SFX_KRYLOV_IMAGE, i, j, k);
        real input = next;
        if (kind == SFX_KRYLOV_ONWARD) {
            input += beta * (*sfx_krylov_real(vectors, SFX_KRYLOV_OLD_DIRECTION, i, j, k) -
                             length * *sfx_krylov_real(vectors, SFX_KRYLOV_FIRST_IMAGE, i, j, k));
        } else if (kind == SFX_KRYLOV_AFRESH) {
            *sfx_krylov_real(vectors, SFX_KRYLOV_SHADOW, i, j, k) = next;
        }
        if (kind != SFX_KRYLOV_MIDWAY)
            *sfx_krylov_real(vectors, SFX_KRYLOV_DIRECTION, i, j, k) = input;
        *residual = next;
        *sfx_krylov_float(vectors, SFX_KRYLOV_INPUT, i, j, k) = (float)input;
    }
    *x = next_x;
}

/* A sum of each dot per column, which vectorises without reordering any. */
struct sfx_krylov_columns {
    double *sums;
    ptrdiff_t count;
};

static inline struct sfx_krylov_columns sfx_krylov_columns_in(void *scratch, int count)
{
    const struct sfx_krylov_columns columns = {
        (double *)memset(scratch, 0, sizeof(double) * SFX_KRYLOV_DOTS * count), count};
    return columns;
}

SFX_INLINE void sfx_krylov_add(struct sfx_krylov_columns columns, ptrdiff_t i,
                               struct sfx_krylov_dots dots)
{
    SFX_UNROLL
    for (int dot = 0; dot < SFX_KRYLOV_DOTS; dot++)
        columns.sums[dot * columns.count + i] += dots.terms[dot];
}

static inline void sfx_krylov_total(struct sfx_krylov_columns columns, double *totals)
{
    for (int dot = 0; dot < SFX_KRYLOV_DOTS; dot++) {
        totals[dot] = 0;
        for (ptrdiff_t i = 0; i < columns.count; i++)
            totals[dot] += columns.sums[dot * columns.count + i];
    }
}

#endif
