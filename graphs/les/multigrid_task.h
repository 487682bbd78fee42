/* A task of the multigrid codelet, while its steps are collected. */
#ifndef SFX_GRAPHS_LES_MULTIGRID_TASK_H
#define SFX_GRAPHS_LES_MULTIGRID_TASK_H

#include "codelets/multigrid/steps.h"
#include "graphs/runtime/submit.h"

struct sfx_mg_task {
    struct sfx_buffers buffers;
    struct sfx_mg_arguments *arguments;
    double core_seconds;
};

/* Either handle may be NULL, for a task that only copies. */
void sfx_mg_task_begin(struct sfx_mg_task *task, starpu_data_handle_t levels,
                       starpu_data_handle_t scratch);
/* Call in the order of the steps. Accepts NULL. */
struct sfx_mg_place sfx_mg_task_use(struct sfx_mg_task *task, starpu_data_handle_t handle,
                                    enum starpu_data_access_mode mode);
void sfx_mg_task_add(struct sfx_mg_task *task, const struct sfx_mg_step *step);
void sfx_mg_task_submit(struct sfx_mg_task *task);

#endif
