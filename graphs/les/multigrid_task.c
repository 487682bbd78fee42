#include "graphs/les/multigrid_task.h"

#include <stdlib.h>

#include "base/memory.h"

static const double seconds_per_cell[] = {
    [SFX_MG_SMOOTH] = 1.5e-9, [SFX_MG_RESIDUAL] = 1e-9, [SFX_MG_RESTRICT] = 1e-9,
    [SFX_MG_PROLONG] = 5e-10, [SFX_MG_GATHER] = 3e-10,  [SFX_MG_SCATTER] = 3e-10,
    [SFX_MG_FILL] = 5e-11,    [SFX_MG_PUBLISH] = 5e-11,
};

static size_t argument_bytes(int steps)
{
    return sizeof(struct sfx_mg_arguments) + steps * sizeof(struct sfx_mg_step);
}

void sfx_mg_task_begin(struct sfx_mg_task *task, starpu_data_handle_t levels,
                       starpu_data_handle_t scratch)
{
    task->buffers.count = 0;
    task->core_seconds = 0;
    task->arguments = sfx_alloc(1, argument_bytes(0));
    task->arguments->levels = sfx_use(&task->buffers, levels, STARPU_R);
    task->arguments->scratch = sfx_use(&task->buffers, scratch, STARPU_SCRATCH);
}

struct sfx_mg_place sfx_mg_task_use(struct sfx_mg_task *task, starpu_data_handle_t handle,
                                    enum starpu_data_access_mode mode)
{
    /* What an earlier step wrote need not be fetched, and may not exist before the task. */
    for (int index = 0; index < task->buffers.count; index++) {
        const struct starpu_data_descr *item = &task->buffers.items[index];
        if (item->handle == handle && item->mode == STARPU_W)
            return (struct sfx_mg_place){index, 0};
    }
    return (struct sfx_mg_place){sfx_use(&task->buffers, handle, mode), 0};
}

void sfx_mg_task_add(struct sfx_mg_task *task, const struct sfx_mg_step *step)
{
    const struct sfx_tile *tile = &step->mesh.tile;
    task->arguments = sfx_resize(task->arguments, 1, argument_bytes(task->arguments->count + 1));
    task->arguments->steps[task->arguments->count++] = *step;
    task->core_seconds += seconds_per_cell[step->kind] * tile->columns * tile->rows * tile->planes;
}

void sfx_mg_task_submit(struct sfx_mg_task *task)
{
    sfx_submit(&sfx_mg_codelet, &task->buffers, task->arguments,
               argument_bytes(task->arguments->count), task->core_seconds);
    free(task->arguments);
}
