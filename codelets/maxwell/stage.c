#include "codelets/maxwell/stage.h"

#include "codelets/denormals.h"

static void gather(const struct sfx_maxwell_arguments *a, int first, int end)
{
    for (const struct sfx_maxwell_gather *g = a->gathers + first; g < a->gathers + end; g++)
        for (int index = 0; index < g->count; index++)
            sfx_maxwell_gather_row(&a->stage.plan, &a->incident, g, index);
}

static void stage_cpu(void *buffers[], void *arguments)
{
    struct sfx_maxwell_arguments *a = arguments;
    sfx_maxwell_find_buffers(a, buffers);
    unsigned mode = sfx_flush_denormals();
    gather(a, 0, a->gathers_before);
    for (int i = 0; i < a->batch_count; i++)
        SFX_SIMD(sfx_maxwell_update_batch)(&a->stage, &a->batches[i], a->dimension);
    gather(a, a->gathers_before, a->gather_count);
    sfx_restore_denormals(mode);
}

SFX_CODELET(sfx_maxwell_stage_codelet, "maxwell_stage", stage_cpu, sfx_maxwell_stage_cuda);
