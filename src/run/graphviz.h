/* Graphviz's `dot`, which lays a graph out. */
#ifndef SFX_RUN_GRAPHVIZ_H
#define SFX_RUN_GRAPHVIZ_H

/* Refuses, with the remedy, where it is absent or cannot draw. */
int sfx_graphviz_check(void);

/* The caller frees *svg, which stays as it is after a failure. */
int sfx_graphviz_svg(const char *dot, char **svg);

#endif
