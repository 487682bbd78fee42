/* The few spellings that differ between the C compiler and nvcc. */
#ifndef SFX_BASE_PORTABLE_H
#define SFX_BASE_PORTABLE_H

#ifdef __CUDACC__
#define SFX_INLINE static __host__ __device__ __forceinline__
#define SFX_UNROLL _Pragma("unroll")
#define SFX_UNROLL_ALL _Pragma("unroll")
#else
#define SFX_INLINE static inline __attribute__((always_inline))
#define SFX_UNROLL _Pragma("GCC unroll 16")
#define SFX_UNROLL_ALL _Pragma("GCC unroll 64")
#endif

/* Before a loop whose iterations touch no memory that another one writes. */
#ifdef __clang__
#define SFX_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define SFX_INDEPENDENT _Pragma("GCC ivdep")
#endif

#ifdef __cplusplus
#define SFX_C_LINKAGE extern "C"
#else
#define SFX_C_LINKAGE
#endif

#define SFX_PRINTF(format_index, first_argument)                                                   \
    __attribute__((format(printf, format_index, first_argument)))

#define SFX_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define SFX_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SFX_MAX(a, b) ((a) > (b) ? (a) : (b))
#define SFX_CEIL_DIV(a, b) (((a) + (b)-1) / (b))
#define SFX_ROUND_UP(a, b) (SFX_CEIL_DIV(a, b) * (b))

#endif
