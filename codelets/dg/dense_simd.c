#include "codelets/dg/dense.h"

#include <math.h>
#include <stddef.h>

#include "codelets/vector.h"

SFX_INLINE void add_multiple(double *to, const double *from, double factor, int size)
{
    for (int i = 0; i < size; i += SFX_LANES)
        sfx_vector_store(to + i,
                         sfx_vector_load(to + i, size - i) +
                             factor * sfx_vector_load(from + i, size - i),
                         size - i);
}

static void exchange(double *a, double *b, int size, ptrdiff_t stride)
{
    for (int i = 0; i < size && a != b; i++) {
        double kept = a[i * stride];
        a[i * stride] = b[i * stride];
        b[i * stride] = kept;
    }
}

/* Gauss-Jordan elimination on columns, with partial pivoting. */
bool SFX_SIMD_DEFINE(sfx_invert)(double *matrix, int size, int pitch)
{
    ptrdiff_t pivots[size], stride = pitch;
    for (ptrdiff_t k = 0; k < size; k++) {
        pivots[k] = k;
        for (ptrdiff_t j = k + 1; j < size; j++)
            if (fabs(matrix[j * stride + k]) > fabs(matrix[pivots[k] * stride + k]))
                pivots[k] = j;
        double *pivot = matrix + k * stride;
        exchange(pivot, matrix + pivots[k] * stride, size, 1);
        if (!isnormal(pivot[k]))
            return false;
        double scale = 1 / pivot[k], factors[size];
        for (ptrdiff_t j = 0; j < size; j++) {
            factors[j] = j == k ? 0 : -matrix[j * stride + k];
            matrix[j * stride + k] = j == k;
        }
        for (int i = 0; i < size; i++)
            pivot[i] *= scale;
        for (ptrdiff_t j = 0; j < size; j++)
            if (factors[j] != 0)
                add_multiple(matrix + j * stride, pivot, factors[j], size);
    }
    for (ptrdiff_t k = size - 1; k >= 0; k--)
        exchange(matrix + k, matrix + pivots[k], size, stride);
    return true;
}

void SFX_SIMD_DEFINE(sfx_multiply)(const double *matrix, int size, int pitch, const double *vector,
                                   double *product)
{
    for (int i = 0; i < size; i += SFX_LANES) {
        sfx_vector sum = {0};
        for (ptrdiff_t j = 0; j < size; j++)
            sum += vector[j] * sfx_vector_load(matrix + j * pitch + i, size - i);
        sfx_vector_store(product + i, sum, size - i);
    }
}
