#include "codelets/two_fluid/step.h"

#include "codelets/denormals.h"

static void step_cpu(void *buffers[], void *arguments)
{
    const struct sfx_tf_step_arguments *a = arguments;
    const struct sfx_tf_step step = sfx_tf_step_of(a, buffers);
    sfx_copy_cpu(sfx_ghost_copies(&a->edges, &step.tile, step.state, buffers));
    for (int ghost = 0; ghost < sfx_tf_ghost_count(&step.tile); ghost++)
        sfx_tf_fill_ghost(&step.tile, step.sides, step.inflows, step.state, ghost);
    unsigned mode = sfx_flush_denormals();
    SFX_SIMD(sfx_tf_sweeps)(&step);
    sfx_restore_denormals(mode);
    sfx_copy_cpu(sfx_edge_copies(&a->edges, &step.tile, step.next, buffers));
}

SFX_CODELET(sfx_tf_step_codelet, "two_fluid_step", step_cpu, sfx_tf_step_cuda);
