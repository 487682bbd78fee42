#include "codelets/transport/measure.h"

#include <string.h>

#include "codelets/denormals.h"

static void measure_cpu(void *buffers[], void *arguments)
{
    struct sfx_transport_measure m = *(const struct sfx_transport_measure *)arguments;
    sfx_transport_find_measured(&m, buffers);
    unsigned mode = sfx_flush_denormals();
    double totals[SFX_TRANSPORT_TOTALS] = SFX_TRANSPORT_NO_TOTALS;
    for (int index = 0; index < m.quadrature.run_count; index++) {
        struct sfx_weight_run run = m.quadrature.runs[index];
        const double *weights = sfx_run_weights(m.quadrature, run);
        for (int first = run.first; first < run.first + run.count; first += run.period)
            for (int i = 0; i < run.period; i++)
                sfx_transport_measure_node(&m, first + i, weights[i], totals);
    }
    for (int index = 0; index < m.boundary_count; index++)
        sfx_transport_measure_boundary(&m, index, totals);
    memcpy(sfx_buffer(buffers, m.buffers.totals), totals, sizeof totals);
    sfx_restore_denormals(mode);
}

SFX_CODELET(sfx_transport_measure_codelet, "transport_measure", measure_cpu,
            sfx_transport_measure_cuda);
