#include "codelets/maxwell/measure.h"

#include <string.h>

#include "codelets/denormals.h"

static void measure_cpu(void *buffers[], void *arguments)
{
    struct sfx_maxwell_measure *m = arguments;
    sfx_maxwell_find_measured(m, buffers);
    unsigned mode = sfx_flush_denormals();
    double totals[SFX_MAXWELL_TOTALS] = {0};
    for (const struct sfx_maxwell_batch *batch = m->batches; batch < m->batches + m->batch_count;
         batch++)
        for (int index = 0; index < batch->count; index++)
            for (int i = 0; i < batch->nodes; i++)
                sfx_maxwell_measure_node(m, batch, index, i, totals);
    memcpy((double *)sfx_buffer(buffers, m->buffers.totals) + m->first_total, totals,
           sizeof totals);
    sfx_restore_denormals(mode);
}

SFX_CODELET(sfx_maxwell_measure_codelet, "maxwell_measure", measure_cpu, sfx_maxwell_measure_cuda);
