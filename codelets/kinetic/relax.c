#include "codelets/denormals.h"
#include "codelets/kinetic/shock.h"

static int round_down(int node)
{
    return node / SFX_KINETIC_GRAIN * SFX_KINETIC_GRAIN;
}

/* Run by run, so that the three passes find their data in the cache. */
SFX_INLINE void relax_with_shocks(struct sfx_variant v, const struct sfx_kinetic_relax *r)
{
    for (int index = 0; index < r->quadrature.run_count; index++) {
        struct sfx_weight_run run = r->quadrature.runs[index];
        int begin = round_down(run.first), end = run.first + run.count;
        SFX_SIMD(sfx_kinetic_gauge_range)(r, begin, SFX_ROUND_UP(end, SFX_KINETIC_GRAIN));
        for (int first = 0; first < run.count; first += run.nodes)
            sfx_shock_treat(v, r, run, first);
        SFX_SIMD(sfx_kinetic_relax_range)
        (r, begin, end == r->state.count ? r->state.pitch : round_down(end));
    }
}

static void relax_cpu(void *buffers[], void *arguments)
{
    struct sfx_kinetic_relax *r = arguments;
    sfx_kinetic_find_relaxed(r, buffers);
    unsigned mode = sfx_flush_denormals();
#define RELAX(model, dimension)                                                                    \
    if (sfx_model_shape((struct sfx_variant){model, dimension}).pressure != SFX_NONE)              \
    relax_with_shocks((struct sfx_variant){model, dimension}, r)
    if (r->gauged)
        SFX_WITH_VARIANT(r->state.variant, RELAX);
    else
        SFX_SIMD(sfx_kinetic_relax_range)(r, 0, r->state.pitch);
    sfx_restore_denormals(mode);
}

SFX_CODELET(sfx_kinetic_relax_codelet, "kinetic_relax", relax_cpu, sfx_kinetic_relax_cuda);
