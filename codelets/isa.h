/* Files named *_simd.c are compiled once per instruction set, and the best that the processor runs
 * is chosen at start-up, because a login node is not a compute node. */
#ifndef SFX_CODELETS_ISA_H
#define SFX_CODELETS_ISA_H

enum sfx_isa {
    SFX_ISA_BASELINE,
    SFX_ISA_AVX2,
    SFX_ISA_AVX512
};

/* Chooses the best instruction set, or the one that STARFLUX_ISA names. */
int sfx_isa_choose(void);
enum sfx_isa sfx_isa(void);
const char *sfx_isa_name(void);

/* In a header: declares the variants of a function of the given function type. */
#define SFX_SIMD_DECLARE(type, name) type name##_baseline, name##_avx2, name##_avx512

/* In a *_simd.c file: the name of the variant being compiled. */
#ifndef SFX_SIMD_SUFFIX
#define SFX_SIMD_SUFFIX baseline
#endif
#define SFX_SIMD_JOIN(name, suffix) name##_##suffix
#define SFX_SIMD_EXPAND(name, suffix) SFX_SIMD_JOIN(name, suffix)
#define SFX_SIMD_DEFINE(name) SFX_SIMD_EXPAND(name, SFX_SIMD_SUFFIX)

/* At a call: the chosen variant. */
#ifdef SFX_ISA_VARIANTS
#define SFX_SIMD(name)                                                                             \
    (sfx_isa() == SFX_ISA_AVX512 ? name##_avx512                                                   \
     : sfx_isa() == SFX_ISA_AVX2 ? name##_avx2                                                     \
                                 : name##_baseline)
#else
#define SFX_SIMD(name) name##_baseline
#endif

#endif
