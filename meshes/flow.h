/* A steady velocity on a macrocell mesh, and what it carries through faces. */
#ifndef SFX_MESHES_FLOW_H
#define SFX_MESHES_FLOW_H

#include "meshes/faces.h"
#include "meshes/graph.h"

struct sfx_flow {
    const struct sfx_space *space;
    double velocity[3];
    const struct sfx_formula *fields[3]; /* NULL for a component that is constant */
};

/* Whether all the subcells of a macrocell see the same flow. */
static inline bool sfx_flow_is_uniform(const struct sfx_flow *flow, int macrocell)
{
    return !flow->fields[0] && !flow->fields[1] && !flow->fields[2] &&
           sfx_macrocell_is_affine(&flow->space->mesh, macrocell);
}

/* One thread's means to evaluate a flow. After a formula has failed, its values are zero. */
struct sfx_flow_meter {
    const struct sfx_flow *flow;
    struct sfx_evaluator *evaluators[3];
    int status;
};

struct sfx_flow_meter sfx_flow_meter_open(const struct sfx_flow *flow);
/* Fails if any formula did. */
int sfx_flow_meter_close(struct sfx_flow_meter *meter);

void sfx_flow_velocity(struct sfx_flow_meter *meter, const double position[3], double velocity[3]);

/* fluxes[a][node] is the volume flux along axis a through the node's share of a cross-section. */
void sfx_flow_in_subcell(struct sfx_flow_meter *meter, struct sfx_subcell subcell,
                         double fluxes[3][SFX_MOST_NODES]);
/* Those fluxes, outwards, at each node of a face. */
void sfx_flow_through_face(struct sfx_flow_meter *meter, const struct sfx_face *face,
                           double *fluxes);

/* The macrocells, each with edges from those that flow into it, judged at the points of its map.
 * Also gives the largest speed, there and at a few more points. */
int sfx_flow_graph(const struct sfx_flow *flow, struct sfx_graph *graph, double *speed);

#endif
