/* Tarjan's strongly connected components, and a greedy order within each. */
#include <stdbool.h>
#include <stdlib.h>

#include "base/memory.h"
#include "meshes/graph.h"

struct search {
    const struct sfx_graph *graph;
    struct sfx_order *order;
    int *lowest; /* the earliest visit that a vertex leads back to; 0 until its own */
    int *open;   /* visited vertices without a component */
    struct call {
        int vertex, visit;
        size_t edge;
    } * calls;
    int visits, open_count, depth, placed, components;
};

static void enter(struct search *search, int vertex)
{
    search->lowest[vertex] = ++search->visits;
    search->order->component[vertex] = -1;
    search->open[search->open_count++] = vertex;
    search->calls[search->depth++] =
        (struct call){vertex, search->visits, search->graph->first[vertex]};
}

static void close_component(struct search *search, int root)
{
    int vertex;
    do {
        vertex = search->open[--search->open_count];
        search->order->component[vertex] = search->components;
        search->order->vertices[search->placed++] = vertex;
    } while (vertex != root);
    search->components++;
}

/* The edges lead upstream, so a component is closed after all that it depends on. */
static void search_from(struct search *search, int start)
{
    enter(search, start);
    while (search->depth > 0) {
        struct call *call = &search->calls[search->depth - 1];
        int *lowest = &search->lowest[call->vertex];
        if (call->edge == search->graph->first[call->vertex + 1]) {
            if (*lowest == call->visit)
                close_component(search, call->vertex);
            search->depth--;
            continue;
        }
        int upstream = search->graph->edges[call->edge].vertex;
        if (search->lowest[upstream] == 0) {
            enter(search, upstream);
            continue;
        }
        if (search->order->component[upstream] < 0)
            *lowest = SFX_MIN(*lowest, search->lowest[upstream]);
        call->edge++;
    }
}

static int find_components(const struct sfx_graph *graph, struct sfx_order *order)
{
    struct search search = {graph, order, sfx_alloc(graph->count, sizeof(int)),
                            sfx_alloc(graph->count, sizeof(int)),
                            sfx_alloc(graph->count, sizeof(struct call))};
    for (int vertex = 0; vertex < graph->count; vertex++)
        if (search.lowest[vertex] == 0)
            search_from(&search, vertex);
    free(search.lowest);
    free(search.open);
    free(search.calls);
    return search.components;
}

/* Within a component, the next vertex is the one with the least share of its inflow still to come.
 * Shares fall into bins, each a queue, so that equal vertices take their turns in order and the
 * cut through a periodic mesh is straight. */
enum {
    BINS = 64
};

struct greedy {
    const struct sfx_graph *graph;
    struct sfx_graph downstream;
    const int *component;
    bool *placed;
    struct bin {
        int *vertices;
        size_t head, count, capacity;
    } bins[BINS];
};

static void enqueue(struct greedy *greedy, int vertex)
{
    float inflow = 0, to_come = 0;
    FOR_EACH_EDGE (edge, greedy->graph, vertex) {
        inflow += edge->weight;
        if (edge->vertex != vertex && !greedy->placed[edge->vertex])
            to_come += edge->weight;
    }
    /* The odd factor keeps simple fractions away from the bins' edges. */
    struct bin *bin = &greedy->bins[to_come > 0 ? 1 + (int)(to_come / inflow * 61.7F) : 0];
    SFX_APPEND(bin->vertices, bin->count, bin->capacity) = vertex;
}

static int dequeue(struct greedy *greedy)
{
    for (struct bin *bin = greedy->bins;; bin++)
        while (bin->head < bin->count) {
            int vertex = bin->vertices[bin->head++];
            if (!greedy->placed[vertex])
                return vertex;
        }
}

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void order_component(struct greedy *greedy, int *vertices, int count)
{
    for (int bin = 0; bin < BINS; bin++)
        greedy->bins[bin].head = greedy->bins[bin].count = 0;
    qsort(vertices, count, sizeof *vertices, compare_ints);
    for (int i = 0; i < count; i++)
        enqueue(greedy, vertices[i]);
    for (int i = 0; i < count; i++) {
        int vertex = vertices[i] = dequeue(greedy);
        greedy->placed[vertex] = true;
        FOR_EACH_EDGE (edge, &greedy->downstream, vertex)
            if (greedy->component[edge->vertex] == greedy->component[vertex] &&
                !greedy->placed[edge->vertex])
                enqueue(greedy, edge->vertex);
    }
}

static void order_components(const struct sfx_graph *graph, struct sfx_order *order)
{
    struct greedy greedy = {graph, {0}, order->component, sfx_alloc(graph->count, sizeof(bool))};
    sfx_graph_reverse(graph, &greedy.downstream);
    for (int first = 0, end = 0; first < graph->count; first = end) {
        end = sfx_component_end(order, graph->count, first);
        if (end - first > 1)
            order_component(&greedy, order->vertices + first, end - first);
        greedy.placed[order->vertices[first]] = true;
    }
    for (int bin = 0; bin < BINS; bin++)
        free(greedy.bins[bin].vertices);
    free(greedy.placed);
    sfx_graph_release(&greedy.downstream);
}

static void count_levels(const struct sfx_graph *graph, struct sfx_order *order)
{
    for (int vertex = 0; vertex < graph->count; vertex++)
        order->level[vertex] = -1;
    for (int i = 0; i < graph->count; i++) {
        int level = 0;
        FOR_EACH_EDGE (edge, graph, order->vertices[i])
            level = SFX_MAX(level, order->level[edge->vertex] + 1);
        order->level[order->vertices[i]] = level;
        order->levels = SFX_MAX(order->levels, level + 1);
    }
}

void sfx_graph_order(const struct sfx_graph *graph, struct sfx_order *order)
{
    *order = (struct sfx_order){sfx_alloc(graph->count, sizeof(int)),
                                sfx_alloc(graph->count, sizeof(int)),
                                sfx_alloc(graph->count, sizeof(int))};
    order->components = find_components(graph, order);
    if (order->components < graph->count)
        order_components(graph, order);
    count_levels(graph, order);
}

void sfx_order_release(struct sfx_order *order)
{
    free(order->vertices);
    free(order->component);
    free(order->level);
    *order = (struct sfx_order){0};
}
