#include "codelets/two_fluid/measure.h"

#include <string.h>

static void measure_cpu(void *buffers[], void *arguments)
{
    const struct sfx_tf_measure *m = arguments;
    const double *state = sfx_buffer(buffers, m->buffers.state);
    double *totals = sfx_buffer(buffers, m->buffers.totals);
    memset(totals, 0, m->first_total * sizeof *totals);
    SFX_SIMD(sfx_tf_measure_cells)(m, state, totals + m->first_total);
}

SFX_CODELET(sfx_tf_measure_codelet, "two_fluid_measure", measure_cpu, sfx_tf_measure_cuda);
