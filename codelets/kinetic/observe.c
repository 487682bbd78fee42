#include "codelets/kinetic/observe.h"

#include <string.h>

SFX_INLINE void observe(struct sfx_variant v, const struct sfx_kinetic_observe *o, double *totals)
{
    for (int index = 0; index < o->quadrature.run_count; index++) {
        struct sfx_weight_run run = o->quadrature.runs[index];
        const double *weights = sfx_run_weights(o->quadrature, run);
        for (int first = run.first; first < run.first + run.count; first += run.period)
            for (int i = 0; i < run.period; i++)
                sfx_kinetic_observe_node(v, o, first + i, weights[i], totals);
        for (int i = 0; i < run.period; i++)
            sfx_kinetic_observe_curl(v, o, run, i, run.count, totals);
    }
    for (int index = 0; index < o->boundary.traces.count; index++)
        sfx_kinetic_add_force(v, &o->boundary, index, totals + SFX_KINETIC_FORCE);
}

static void observe_cpu(void *buffers[], void *arguments)
{
    sfx_kinetic_find_observed(arguments, buffers);
    const struct sfx_kinetic_observe own = *(struct sfx_kinetic_observe *)arguments, *o = &own;
    double totals[SFX_KINETIC_TOTALS];
    sfx_kinetic_clear_totals(totals);
#define OBSERVE(model, dimension) observe((struct sfx_variant){model, dimension}, o, totals)
    SFX_WITH_VARIANT(o->boundary.state.variant, OBSERVE);
    if (o->buffers.totals != SFX_NO_BUFFER)
        memcpy(sfx_buffer(buffers, o->buffers.totals), totals, sizeof totals);
}

SFX_CODELET(sfx_kinetic_observe_codelet, "kinetic_observe", observe_cpu, sfx_kinetic_observe_cuda);
