/* The task graph of what is submitted, by StarPU's rule: a use of a handle waits for the last write
 * before it, and a write also for the reads since. For the submitting thread only. */
#ifndef SFX_GRAPHS_RUNTIME_DEPENDENCIES_H
#define SFX_GRAPHS_RUNTIME_DEPENDENCIES_H

#include <starpu.h>

#include "graphs/runtime/events.h"

struct sfx_dependency {
    int before, after; /* indices of nodes */
};

/* Within a rank, no dependency is implied by others. Those of messages are left to
 * sfx_events_pair. */
struct sfx_task_graph {
    struct sfx_event *nodes; /* by rank, in the order of submission, without times */
    struct sfx_dependency *edges;
    int node_count, edge_count;
};

void sfx_dependencies_start(void);

/* These do nothing unless started. */
void sfx_dependencies_add(enum sfx_event_kind kind, const char *name,
                          const struct starpu_data_descr *uses, int count);
void sfx_dependencies_add_message(starpu_data_handle_t handle, struct sfx_event message);
/* Another handle may get the address of one that is destroyed. */
void sfx_dependencies_forget(starpu_data_handle_t handle);

/* Collective. Gives rank 0 the graph of all ranks, and the others an empty one. Refuses a graph too
 * large to draw. */
int sfx_dependencies_finish(struct sfx_task_graph *graph);
void sfx_task_graph_release(struct sfx_task_graph *graph);

#endif
