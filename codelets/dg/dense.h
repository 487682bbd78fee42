/* Small dense matrices, by columns that lie `pitch` apart. */
#ifndef SFX_CODELETS_DG_DENSE_H
#define SFX_CODELETS_DG_DENSE_H

#include <stdbool.h>

#include "codelets/isa.h"

/* In place. False if the matrix is singular. */
typedef bool sfx_invert_function(double *matrix, int size, int pitch);
SFX_SIMD_DECLARE(sfx_invert_function, sfx_invert);

typedef void sfx_multiply_function(const double *matrix, int size, int pitch, const double *vector,
                                   double *product);
SFX_SIMD_DECLARE(sfx_multiply_function, sfx_multiply);

#endif
