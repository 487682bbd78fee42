/* The totals over one group from which the time series are made. */
#ifndef SFX_CODELETS_TRANSPORT_MEASURE_H
#define SFX_CODELETS_TRANSPORT_MEASURE_H

#include <math.h>

#include "codelets/codelet.h"
#include "codelets/dg/quadrature.h"

enum sfx_transport_total {
    SFX_TRANSPORT_MASS,
    SFX_TRANSPORT_SQUARE,
    SFX_TRANSPORT_INFLOW,
    SFX_TRANSPORT_OUTFLOW,
    SFX_TRANSPORT_SOURCE,
    SFX_TRANSPORT_SUMS,
    SFX_TRANSPORT_MAXIMUM = SFX_TRANSPORT_SUMS,
    SFX_TRANSPORT_NEGATED_MINIMUM,
    SFX_TRANSPORT_TOTALS,
    SFX_TRANSPORT_MEASURE_BLOCKS = 1024 /* the most, each with its totals in the scratch */
};

/* A value in the row of the boundary. */
struct sfx_boundary_flux {
    double flux; /* outwards */
    int node;
};

struct sfx_transport_measure {
    struct sfx_quadrature quadrature;
    const struct sfx_boundary_flux *fluxes;
    const double *f, *source, *inflow;
    int boundary_count;
    struct {
        int quadrature, fluxes, f, source, inflow, scratch, totals;
    } buffers;
};

static inline void sfx_transport_find_measured(struct sfx_transport_measure *m, void *buffers[])
{
    m->quadrature.runs = (const struct sfx_weight_run *)sfx_buffer(buffers, m->buffers.quadrature);
    m->fluxes = (const struct sfx_boundary_flux *)sfx_buffer(buffers, m->buffers.fluxes);
    m->f = (const double *)sfx_buffer(buffers, m->buffers.f);
    m->source = (const double *)sfx_buffer(buffers, m->buffers.source);
    m->inflow = (const double *)sfx_buffer(buffers, m->buffers.inflow);
}

#define SFX_TRANSPORT_NO_TOTALS                                                                    \
    {                                                                                              \
        0, 0, 0, 0, 0, -INFINITY, -INFINITY                                                        \
    }

SFX_INLINE void sfx_transport_measure_node(const struct sfx_transport_measure *m, int node,
                                           double weight, double *totals)
{
    double f = m->f[node];
    totals[SFX_TRANSPORT_MASS] += weight * f;
    totals[SFX_TRANSPORT_SQUARE] += weight * f * f;
    totals[SFX_TRANSPORT_SOURCE] += m->source ? weight * m->source[node] : 0;
    totals[SFX_TRANSPORT_MAXIMUM] = SFX_MAX(totals[SFX_TRANSPORT_MAXIMUM], f);
    totals[SFX_TRANSPORT_NEGATED_MINIMUM] = SFX_MAX(totals[SFX_TRANSPORT_NEGATED_MINIMUM], -f);
}

SFX_INLINE void sfx_transport_measure_boundary(const struct sfx_transport_measure *m, int index,
                                               double *totals)
{
    struct sfx_boundary_flux face = m->fluxes[index];
    if (face.flux > 0)
        totals[SFX_TRANSPORT_OUTFLOW] += face.flux * m->f[face.node];
    else if (m->inflow)
        totals[SFX_TRANSPORT_INFLOW] -= face.flux * m->inflow[index];
}

extern struct starpu_codelet sfx_transport_measure_codelet;
SFX_C_LINKAGE void sfx_transport_measure_cuda(void *buffers[], void *arguments);

#endif
