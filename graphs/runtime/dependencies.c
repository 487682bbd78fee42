#include "graphs/runtime/dependencies.h"

#include <stdbool.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"

enum {
    MOST_NODES = 20000 /* per rank; dropping the implied edges takes time as their square */
};

struct use {
    uintptr_t handle;
    int node;
    enum starpu_data_access_mode mode; /* STARPU_NONE: the handle is destroyed before the node */
};

static struct record {
    bool started;
    struct sfx_task_graph graph;
    struct use *uses;
    int use_count;
    size_t node_capacity, edge_capacity, use_capacity;
} record;

void sfx_dependencies_start(void)
{
    record.started = true;
}

static void add_use(starpu_data_handle_t handle, enum starpu_data_access_mode mode)
{
    struct use use = {(uintptr_t)handle, record.graph.node_count, mode};
    SFX_APPEND(record.uses, record.use_count, record.use_capacity) = use;
}

static void add_node(struct sfx_event node)
{
    SFX_APPEND(record.graph.nodes, record.graph.node_count, record.node_capacity) = node;
}

void sfx_dependencies_add(enum sfx_event_kind kind, const char *name,
                          const struct starpu_data_descr *uses, int count)
{
    if (!record.started)
        return;
    for (int i = 0; i < count; i++)
        add_use(uses[i].handle, uses[i].mode);
    add_node(sfx_event_named(kind, name));
}

void sfx_dependencies_add_message(starpu_data_handle_t handle, struct sfx_event message)
{
    if (!record.started)
        return;
    add_use(handle, message.kind == SFX_EVENT_SEND ? STARPU_R : STARPU_W);
    add_node(message);
}

void sfx_dependencies_forget(starpu_data_handle_t handle)
{
    if (record.started)
        add_use(handle, STARPU_NONE);
}

static int compare_uses(const void *first, const void *second)
{
    const struct use *a = first;
    const struct use *b = second;
    if (a->handle != b->handle)
        return a->handle < b->handle ? -1 : 1;
    return a->node != b->node ? a->node - b->node : (int)a->mode - (int)b->mode;
}

static void add_edge(const struct use *before, const struct use *after)
{
    SFX_APPEND(record.graph.edges, record.graph.edge_count, record.edge_capacity) =
        (struct sfx_dependency){before->node, after->node};
}

static void derive_edges(void)
{
    const struct use *uses = record.uses;
    if (record.use_count > 0)
        qsort(record.uses, record.use_count, sizeof *uses, compare_uses);
    int since = 0; /* the handle's last write, or else its first use */
    for (int i = 0; i < record.use_count; i++) {
        if (uses[i].mode == STARPU_NONE) {
            since = i + 1;
        } else if (since == i || uses[since].handle != uses[i].handle) {
            since = i;
        } else if (uses[i].mode & STARPU_W) {
            for (; since < i; since++)
                add_edge(&uses[since], &uses[i]);
        } else if (uses[since].mode & STARPU_W) {
            add_edge(&uses[since], &uses[i]);
        }
    }
}

/* By the node that waits, and then from the latest that it waits for. */
static int compare_edges(const void *first, const void *second)
{
    const struct sfx_dependency *a = first;
    const struct sfx_dependency *b = second;
    return a->after != b->after ? a->after - b->after : b->before - a->before;
}

/* Sweeps back from each node through the edges kept so far, marking its ancestors. An edge from a
 * marked node is implied. */
static void drop_implied_edges(struct sfx_task_graph *graph)
{
    struct sfx_dependency *edges = graph->edges;
    if (graph->edge_count > 0)
        qsort(edges, graph->edge_count, sizeof *edges, compare_edges);
    int *ancestor_of = sfx_alloc(graph->node_count + 1, sizeof *ancestor_of);
    int kept = 0;
    int unswept = 0;
    for (int i = 0, node = 0; i < graph->edge_count; i++) {
        struct sfx_dependency edge = edges[i];
        if (edge.after != node)
            unswept = kept;
        node = edge.after;
        for (; unswept > 0 && edges[unswept - 1].after > edge.before; unswept--) {
            if (ancestor_of[edges[unswept - 1].after] == node)
                ancestor_of[edges[unswept - 1].before] = node;
        }
        if (ancestor_of[edge.before] != node)
            edges[kept++] = edge;
        ancestor_of[edge.before] = node;
    }
    graph->edge_count = kept;
    free(ancestor_of);
}

static void gather(struct sfx_task_graph *own, struct sfx_task_graph *all)
{
    int end;
    MPI_Scan(&own->node_count, &end, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < own->edge_count; i++) {
        own->edges[i].before += end - own->node_count;
        own->edges[i].after += end - own->node_count;
    }
    *all = *own;
    all->nodes = sfx_gather_lists(own->nodes, &all->node_count, sizeof *own->nodes);
    all->edges = sfx_gather_lists(own->edges, &all->edge_count, sizeof *own->edges);
}

static int check_size(int nodes)
{
    if (nodes <= MOST_NODES)
        return SFX_OK;
    return sfx_fail(SFX_BAD_INPUT,
                    "a rank has %d tasks and messages to draw, and the limit is %d; use fewer "
                    "--tiles",
                    nodes, MOST_NODES);
}

int sfx_dependencies_finish(struct sfx_task_graph *graph)
{
    int status = sfx_agree(check_size(record.graph.node_count));
    if (status == SFX_OK) {
        derive_edges();
        drop_implied_edges(&record.graph);
        gather(&record.graph, graph);
    }
    sfx_task_graph_release(&record.graph);
    free(record.uses);
    record = (struct record){0};
    return status;
}

void sfx_task_graph_release(struct sfx_task_graph *graph)
{
    free(graph->nodes);
    free(graph->edges);
    *graph = (struct sfx_task_graph){0};
}
