#include "codelets/isa.h"

#include <stdlib.h>
#include <strings.h>

#include "base/error.h"

static const char *const names[] = {"baseline", "avx2", "avx512"};
static enum sfx_isa chosen;

static enum sfx_isa best_available(void)
{
#ifdef SFX_ISA_VARIANTS
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq"))
        return SFX_ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return SFX_ISA_AVX2;
#endif
    return SFX_ISA_BASELINE;
}

int sfx_isa_choose(void)
{
    const char *wanted = getenv("STARFLUX_ISA");
    chosen = best_available();
    if (!wanted || !*wanted)
        return SFX_OK;
    for (int isa = 0; isa <= (int)chosen; isa++) {
        if (strcasecmp(wanted, names[isa]) == 0) {
            chosen = isa;
            return SFX_OK;
        }
    }
    return sfx_fail(SFX_BAD_INPUT,
                    "STARFLUX_ISA is '%s'; use baseline, avx2 or avx512, up to the %s that this "
                    "build and processor offer",
                    wanted, names[chosen]);
}

enum sfx_isa sfx_isa(void)
{
    return chosen;
}

const char *sfx_isa_name(void)
{
    return names[chosen];
}
