#include "codelets/grid/combine.h"

#include <string.h>

static void combine_cpu(void *buffers[], void *arguments)
{
    const struct sfx_combine_arguments *a = arguments;
    struct sfx_combine_buffers all = sfx_combine_buffers_of(buffers, a->parts);
    for (int item = 0; item < a->sums + a->maxima; item++)
        sfx_combine_item(a, &all, item);
}

SFX_CODELET(sfx_combine_codelet, "combine", combine_cpu, sfx_combine_cuda);

static void zero_cpu(void *buffers[], void *arguments)
{
    (void)arguments;
    memset(sfx_buffer(buffers, 0), 0, sfx_buffer_bytes(buffers[0]));
}

SFX_CODELET(sfx_zero_codelet, "zero", zero_cpu, sfx_zero_cuda);

static void duplicate_cpu(void *buffers[], void *arguments)
{
    (void)arguments;
    memcpy(sfx_buffer(buffers, 0), sfx_buffer(buffers, 1), sfx_buffer_bytes(buffers[0]));
}

SFX_CODELET(sfx_duplicate_codelet, "duplicate", duplicate_cpu, sfx_duplicate_cuda);
