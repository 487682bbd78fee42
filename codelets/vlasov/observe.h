/* From the moments in one group to the fields that users see, and the totals of the series. */
#ifndef SFX_CODELETS_VLASOV_OBSERVE_H
#define SFX_CODELETS_VLASOV_OBSERVE_H

#include "codelets/dg/quadrature.h"
#include "codelets/vlasov/moments.h"

/* The totals start with the integrals of the moments. */
enum {
    SFX_VLASOV_FIELD_ENERGY = SFX_VLASOV_MOMENTS,
    SFX_VLASOV_TOTALS,
    SFX_VLASOV_OBSERVE_BLOCKS = 1024 /* the most, each with its totals in the scratch */
};

struct sfx_vlasov_observe {
    int axes, pitch;
    struct sfx_quadrature quadrature;
    const double *moments, *field;
    const int *column_of;
    double *snapshot, *totals; /* one is NULL */
    struct {
        int quadrature, moments, field, column_of, snapshot, totals, partials;
    } buffers;
};

static inline const struct sfx_vlasov_observe *sfx_vlasov_find_observed(void *buffers[],
                                                                        void *arguments)
{
    struct sfx_vlasov_observe *o = (struct sfx_vlasov_observe *)arguments;
    o->quadrature.runs = (const struct sfx_weight_run *)sfx_buffer(buffers, o->buffers.quadrature);
    o->moments = (const double *)sfx_buffer(buffers, o->buffers.moments);
    o->field = (const double *)sfx_buffer(buffers, o->buffers.field);
    o->column_of = (const int *)sfx_buffer(buffers, o->buffers.column_of);
    o->snapshot = (double *)sfx_buffer(buffers, o->buffers.snapshot);
    o->totals = (double *)sfx_buffer(buffers, o->buffers.totals);
    return o;
}

/* Node i of a run. */
SFX_INLINE void sfx_vlasov_observe_node(const struct sfx_vlasov_observe *o,
                                        struct sfx_weight_run run, int i, double *totals)
{
    size_t node = run.first + i, pitch = o->pitch;
    double weight = sfx_run_weights(o->quadrature, run)[i % run.period];
    double moments[SFX_VLASOV_MOMENTS], field = o->field ? o->field[o->column_of[node]] : 0;
    FOR_UNROLLED (m, SFX_VLASOV_MOMENTS) {
        moments[m] = o->moments[m * pitch + node];
        totals[m] += weight * moments[m];
    }
    totals[SFX_VLASOV_FIELD_ENERGY] += weight * field * field / 2;
    if (!o->snapshot)
        return;
    struct sfx_vlasov_gas gas = sfx_vlasov_gas_of(moments, o->axes);
    o->snapshot[node] = gas.density;
    for (int axis = 0; axis < SFX_MIN(o->axes, 2); axis++)
        o->snapshot[(1 + axis) * pitch + node] = gas.velocity[axis];
    o->snapshot[(1 + o->axes) * pitch + node] = gas.temperature;
    if (o->field)
        o->snapshot[(2 + o->axes) * pitch + node] = field;
}

extern struct starpu_codelet sfx_vlasov_observe_codelet;
SFX_C_LINKAGE void sfx_vlasov_observe_cuda(void *buffers[], void *arguments);

#endif
