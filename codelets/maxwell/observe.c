#include "codelets/maxwell/observe.h"

#include "codelets/denormals.h"

static void spread_cpu(void *buffers[], void *arguments)
{
    const struct sfx_maxwell_spread s = *(const struct sfx_maxwell_spread *)arguments;
    const double *from = sfx_buffer(buffers, 0);
    double *to = sfx_buffer(buffers, 1);
    unsigned mode = sfx_flush_denormals();
    for (int copy = 0; copy < s.copies; copy++)
        for (size_t i = 0; i < s.count; i++)
            sfx_maxwell_spread_item(&s, from, to, copy, i);
    sfx_restore_denormals(mode);
}

static void sums_cpu(void *buffers[], void *arguments)
{
    const struct sfx_maxwell_sums *s = arguments;
    double *totals = sfx_buffer(buffers, 2);
    for (int sum = 0; sum < s->count + s->constant_count; sum++)
        totals[s->first + sum] =
            sfx_maxwell_sum(s, sfx_buffer(buffers, 0), sfx_buffer(buffers, 1), sum, 0, 1);
}

SFX_CODELET(sfx_maxwell_spread_codelet, "maxwell_spread", spread_cpu, sfx_maxwell_spread_cuda);
SFX_CODELET(sfx_maxwell_sums_codelet, "maxwell_sums", sums_cpu, sfx_maxwell_sums_cuda);
