#include "codelets/launch.cuh"
#include "codelets/maxwell/stage.h"
#include "codelets/maxwell/update.cuh"

static __global__ void gather_kernel(sfx_maxwell_plan plan, sfx_maxwell_incident incident,
                                     sfx_maxwell_gather gather)
{
    if (sfx_item() < (size_t)gather.count)
        sfx_maxwell_gather_row(&plan, &incident, &gather, (int)sfx_item());
}

/* The usual degrees have kernels of their own, if they are the same along all axes. */
template <int Dimension, bool Curved, int Degree = 5>
static void update(const sfx_maxwell_stage &stage, const sfx_maxwell_batch &batch)
{
    bool matches = true;
    for (int axis = 0; axis < Dimension; axis++)
        matches &= batch.degree[axis] == Degree;
    if (matches || Degree == 0)
        launch_update<cell_kind<Dimension, Curved, Degree>>(stage, batch);
    else if constexpr (Degree > 0)
        update<Dimension, Curved, Degree - 1>(stage, batch);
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
        auto launch = a->dimension == 2 ? (batch.curved ? update<2, true> : update<2, false>)
                                        : (batch.curved ? update<3, true> : update<3, false>);
        launch(a->stage, batch);
    }
    gather(a, a->gathers_before, a->gather_count);
}
