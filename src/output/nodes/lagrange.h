/* A subcell as one of VTK's Lagrange cells, which have as many points, but equally spaced. */
#ifndef SFX_OUTPUT_NODES_LAGRANGE_H
#define SFX_OUTPUT_NODES_LAGRANGE_H

#include <stdint.h>

#include "meshes/space.h"

/* Files before version 2.1 swap two edges of a hexahedron. */
#define SFX_LAGRANGE_FILE_VERSION "2.2"

struct sfx_lagrange {
    uint8_t type, degrees[3];
    int points;
    /* The points in VTK's order. They are numbered like the nodes, the first axis fastest. */
    int order[SFX_MOST_NODES];
    /* Along each axis: at point i, the polynomial of node j. */
    double basis[3][SFX_MOST_LINE_NODES][SFX_MOST_LINE_NODES];
};

/* Makes it the cell of a resolution, which costs nothing if it is already. It starts out zeroed. */
void sfx_lagrange_adapt(struct sfx_lagrange *cell, const struct sfx_resolution *resolution);

/* From the nodes to the points, with `components` numbers at each; at most three. */
void sfx_lagrange_interpolate(const struct sfx_lagrange *cell, int components,
                              const double *at_nodes, float *at_points);

#endif
