/* Files named *_real.c, *_real_simd.c and *_real.cu are compiled twice, with `real` as double and
 * as float. A codelet made of them picks the precision from its task's arguments, whose first
 * member is a bool that is true for single. */
#ifndef SFX_CODELETS_REAL_H
#define SFX_CODELETS_REAL_H

#include <float.h>
#include <stdbool.h>
#ifdef __cplusplus
#include <math.h>
#else
#include <tgmath.h>
#undef I
#endif

#include "codelets/codelet.h"
#include "codelets/isa.h"

#ifdef SFX_SINGLE
typedef float real;
#define SFX_REAL(name) name##_single
#define SFX_EPSILON FLT_EPSILON
#else
typedef double real;
#define SFX_REAL(name) name##_double
#define SFX_EPSILON DBL_EPSILON
#endif

/* An offset within a tile. A GPU spends half its instructions on addresses unless they are 32-bit,
 * and a core vectorises best if they are not. */
#ifdef __CUDA_ARCH__
typedef int sfx_index;
#else
typedef ptrdiff_t sfx_index;
#endif

typedef void sfx_stage(void *buffers[], void *arguments);

/* In a header. */
#define SFX_DECLARE_STAGE(name)                                                                    \
    extern struct starpu_codelet name##_codelet;                                                   \
    SFX_SIMD_DECLARE(sfx_stage, name##_single);                                                    \
    SFX_SIMD_DECLARE(sfx_stage, name##_double);                                                    \
    SFX_C_LINKAGE sfx_stage name##_cuda_single;                                                    \
    SFX_C_LINKAGE sfx_stage name##_cuda_double

/* The heads of its two implementations. */
#define SFX_CPU_STAGE(name) void SFX_SIMD_DEFINE(SFX_REAL(name))(void *buffers[], void *arguments)
#define SFX_CUDA_STAGE(name) void SFX_REAL(name##_cuda)(void *buffers[], void *arguments)

#ifdef SFX_HAVE_CUDA
#define SFX_CUDA_DISPATCH(name)                                                                    \
    static void name##_cuda(void *buffers[], void *arguments)                                      \
    {                                                                                              \
        (*(const bool *)arguments ? name##_cuda_single : name##_cuda_double)(buffers, arguments);  \
    }
#else
#define SFX_CUDA_DISPATCH(name)
#endif

/* In a file that is compiled once: defines name_codelet. */
#define SFX_DEFINE_STAGE(name, label)                                                              \
    static void name##_cpu(void *buffers[], void *arguments)                                       \
    {                                                                                              \
        (*(const bool *)arguments ? SFX_SIMD(name##_single) : SFX_SIMD(name##_double))(buffers,    \
                                                                                       arguments); \
    }                                                                                              \
    SFX_CUDA_DISPATCH(name)                                                                        \
    SFX_CODELET(name##_codelet, label, name##_cpu, name##_cuda)

/* For the host, which fills arrays of either precision. */
static inline void sfx_store_real(void *items, ptrdiff_t index, double value, bool single)
{
    if (single)
        ((float *)items)[index] = (float)value;
    else
        ((double *)items)[index] = value;
}

#endif
