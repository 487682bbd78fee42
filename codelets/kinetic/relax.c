#include <string.h>

#include "codelets/denormals.h"
#include "codelets/kinetic/shock.h"

static int round_down(int node)
{
    return node / SFX_KINETIC_GRAIN * SFX_KINETIC_GRAIN;
}

static void relax_rest(const struct sfx_kinetic_relax *r, int begin)
{
    SFX_SIMD(sfx_kinetic_relax_range)(r, begin, r->state.pitch, r->state.pitch, NULL);
}

/* `first` and `count` are nodes of whole subcells, from the run's first. */
SFX_INLINE void treat_piece(struct sfx_variant v, const struct sfx_kinetic_relax *r,
                            struct sfx_weight_run run, int first, int count,
                            struct sfx_gauged_range range)
{
    if (sfx_shock_is_calm(range, SFX_MAX(run.degree[0], SFX_MAX(run.degree[1], run.degree[2]))))
        memset(sfx_gauged(r, SFX_GAUGED_TIME, run.first + first), 0, count * sizeof(double));
    else
        for (int subcell = first; subcell < first + count; subcell += run.nodes)
            sfx_shock_treat(v, r, run, subcell);
}

/* So that it stays in the cache. */
static void slide_scratch(struct sfx_kinetic_relax *r, int begin, int end)
{
    memmove(sfx_gauged(r, SFX_GAUGED_TIME, r->first_gauged), sfx_gauged(r, SFX_GAUGED_TIME, begin),
            (end - begin) * sizeof(double));
    r->first_gauged = begin;
}

/* Piece by piece, so that the three passes find their data in the cache. */
SFX_INLINE void relax_with_shocks(struct sfx_variant v, struct sfx_kinetic_relax *r)
{
    const int piece = 128; /* nodes */
    for (int index = 0; index < r->quadrature.run_count; index++) {
        struct sfx_weight_run run = r->quadrature.runs[index];
        int longest = SFX_CEIL_DIV(piece, run.nodes) * run.nodes;
        for (int first = 0; first < run.count; first += longest) {
            int count = SFX_MIN(longest, run.count - first),
                treated = round_down(run.first + first);
            int end = SFX_ROUND_UP(run.first + first + count, SFX_KINETIC_GRAIN);
            struct sfx_gauged_range range;
            SFX_SIMD(sfx_kinetic_relax_range)
            (r, r->first_gauged, treated, end, &range);
            treat_piece(v, r, run, first, count, range);
            slide_scratch(r, treated, end);
        }
    }
    relax_rest(r, r->first_gauged);
}

static void relax_cpu(void *buffers[], void *arguments)
{
    struct sfx_kinetic_relax *r = arguments;
    sfx_kinetic_find_relaxed(r, buffers);
    unsigned mode = sfx_flush_denormals();
#define RELAX(model, dimension)                                                                    \
    if (sfx_model_shape((struct sfx_variant){model, dimension}).pressure != SFX_NONE)              \
    relax_with_shocks((struct sfx_variant){model, dimension}, r)
    r->first_gauged = 0;
    if (r->gauged)
        SFX_WITH_VARIANT(r->state.variant, RELAX);
    else
        relax_rest(r, 0);
    sfx_restore_denormals(mode);
}

SFX_CODELET(sfx_kinetic_relax_codelet, "kinetic_relax", relax_cpu, sfx_kinetic_relax_cuda);
