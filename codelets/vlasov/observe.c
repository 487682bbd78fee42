#include "codelets/vlasov/observe.h"

#include <string.h>

static void observe_cpu(void *buffers[], void *arguments)
{
    const struct sfx_vlasov_observe *o = sfx_vlasov_find_observed(buffers, arguments);
    double totals[SFX_VLASOV_TOTALS] = {0};
    for (int index = 0; index < o->quadrature.run_count; index++)
        for (int i = 0; i < o->quadrature.runs[index].count; i++)
            sfx_vlasov_observe_node(o, o->quadrature.runs[index], i, totals);
    if (o->totals)
        memcpy(o->totals, totals, sizeof totals);
}

SFX_CODELET(sfx_vlasov_observe_codelet, "vlasov_observe", observe_cpu, sfx_vlasov_observe_cuda);
