/* A directed graph of what depends on what, and an order in which to solve it. */
#ifndef SFX_MESHES_GRAPH_H
#define SFX_MESHES_GRAPH_H

#include <stddef.h>

struct sfx_edge {
    int vertex;
    float weight; /* how much flows along it */
};

/* Built vertex by vertex: sfx_graph_add for each edge into the vertex, then sfx_graph_next. */
struct sfx_graph {
    int count;
    size_t *first; /* the edges of vertex v are those from first[v] up to first[v + 1] */
    struct sfx_edge *edges;
    size_t edge_count, capacity;
};

void sfx_graph_begin(struct sfx_graph *graph, int vertices);
/* Repeated edges of a vertex are merged if they follow each other. */
void sfx_graph_add(struct sfx_graph *graph, int from, double weight);
void sfx_graph_next(struct sfx_graph *graph);
void sfx_graph_release(struct sfx_graph *graph);

/* The same with every edge turned round. */
void sfx_graph_reverse(const struct sfx_graph *graph, struct sfx_graph *reversed);

// NOLINTBEGIN(bugprone-macro-parentheses): `edge` is declared here
#define FOR_EACH_EDGE(edge, graph, v)                                                              \
    for (const struct sfx_edge *edge = (graph)->edges + (graph)->first[v];                         \
         edge < (graph)->edges + (graph)->first[(v) + 1]; edge++)
// NOLINTEND(bugprone-macro-parentheses)

/* The strongly connected components in topological order. Within each, the vertices stand so that
 * little flows backwards. */
struct sfx_order {
    int *vertices;
    int *component; /* by vertex; rises along `vertices` */
    int *level;     /* by vertex: the longest path to it that keeps to the order */
    int components, levels;
};

void sfx_graph_order(const struct sfx_graph *graph, struct sfx_order *order);
void sfx_order_release(struct sfx_order *order);

/* The place in `vertices`, of `count`, after the component that begins at `first`. */
static inline int sfx_component_end(const struct sfx_order *order, int count, int first)
{
    int end = first + 1;
    while (end < count &&
           order->component[order->vertices[end]] == order->component[order->vertices[first]])
        end++;
    return end;
}

#endif
