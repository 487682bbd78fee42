/* A task graph in Graphviz's DOT language. */
#ifndef SFX_RUN_GRAPH_DOT_H
#define SFX_RUN_GRAPH_DOT_H

#include "graphs/runtime/dependencies.h"

int sfx_graph_count(const struct sfx_task_graph *graph, enum sfx_event_kind kind);

/* The caller frees the text. */
char *sfx_graph_dot(const struct sfx_task_graph *graph, const char *title);

#endif
