/* A thread per node. Those of a cell share its values through the first-level cache. */
#include "codelets/launch.cuh"
#include "codelets/maxwell/stage.h"

static __global__ void gather_kernel(sfx_maxwell_plan plan, sfx_maxwell_incident incident,
                                     sfx_maxwell_gather gather)
{
    if (sfx_item() < (size_t)gather.count)
        sfx_maxwell_gather_row(&plan, &incident, &gather, (int)sfx_item());
}

template <int Dimension, bool Curved>
static __global__ void __launch_bounds__(SFX_BLOCK, 2)
    update_kernel(const __grid_constant__ sfx_maxwell_stage stage,
                  const __grid_constant__ sfx_maxwell_batch batch)
{
    unsigned item = (unsigned)sfx_item(), cell = item / batch.nodes;
    if (cell >= (unsigned)batch.count)
        return;
    sfx_maxwell_nodes nodes = {&batch, &stage.plan.cells[batch.first + cell],
                               (int)(item - cell * batch.nodes)};
    sfx_maxwell_find_places(&stage, &nodes);
    sfx_maxwell_update(&stage, &nodes, Dimension, Curved);
}

static void gather(const sfx_maxwell_arguments *a, int first, int end)
{
    for (int i = first; i < end; i++)
        sfx_launch_items(gather_kernel, a->gathers[i].count, a->stage.plan, a->incident,
                         a->gathers[i]);
}

void sfx_maxwell_stage_cuda(void *buffers[], void *arguments)
{
    auto *a = (sfx_maxwell_arguments *)arguments;
    sfx_maxwell_find_buffers(a, buffers);
    gather(a, 0, a->gathers_before);
    for (int i = 0; i < a->batch_count; i++) {
        const sfx_maxwell_batch &batch = a->batches[i];
        auto kernel = a->dimension == 2
                          ? (batch.curved ? update_kernel<2, true> : update_kernel<2, false>)
                          : (batch.curved ? update_kernel<3, true> : update_kernel<3, false>);
        sfx_launch_items(kernel, (size_t)batch.count * batch.nodes, a->stage, batch);
    }
    gather(a, a->gathers_before, a->gather_count);
}
