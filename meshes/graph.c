#include "meshes/graph.h"

#include <stdlib.h>

#include "base/memory.h"

void sfx_graph_begin(struct sfx_graph *graph, int vertices)
{
    *graph = (struct sfx_graph){.first = sfx_alloc((size_t)vertices + 1, sizeof(size_t))};
}

void sfx_graph_add(struct sfx_graph *graph, int from, double weight)
{
    const double heaviest = 1e25; /* so that no sum of weights overflows a float */
    size_t count = graph->edge_count;
    weight = weight < heaviest ? weight : heaviest;
    if (count > graph->first[graph->count] && graph->edges[count - 1].vertex == from)
        graph->edges[count - 1].weight += (float)weight;
    else
        SFX_APPEND(graph->edges, graph->edge_count, graph->capacity) =
            (struct sfx_edge){from, (float)weight};
}

void sfx_graph_next(struct sfx_graph *graph)
{
    graph->first[++graph->count] = graph->edge_count;
}

void sfx_graph_release(struct sfx_graph *graph)
{
    free(graph->first);
    free(graph->edges);
    *graph = (struct sfx_graph){0};
}

void sfx_graph_reverse(const struct sfx_graph *graph, struct sfx_graph *reversed)
{
    size_t edges = graph->edge_count;
    size_t *first = sfx_alloc((size_t)graph->count + 2, sizeof *first);
    *reversed = (struct sfx_graph){graph->count, first, sfx_alloc(edges, sizeof *graph->edges),
                                   edges, edges};
    for (size_t e = 0; e < edges; e++)
        first[graph->edges[e].vertex + 2]++;
    for (int v = 0; v < graph->count; v++)
        first[v + 2] += first[v + 1];
    for (int v = 0; v < graph->count; v++)
        FOR_EACH_EDGE (edge, graph, v)
            reversed->edges[first[edge->vertex + 1]++] = (struct sfx_edge){v, edge->weight};
}
