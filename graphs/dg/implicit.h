/* Solves of y + tau v . grad y = f + tau s with upwind fluxes, each followed by an update of f. */
#ifndef SFX_GRAPHS_DG_IMPLICIT_H
#define SFX_GRAPHS_DG_IMPLICIT_H

#include "codelets/dg/program.h"
#include "graphs/dg/rim.h"
#include "meshes/flow.h"

/* What stays the same from solve to solve. */
struct sfx_implicit {
    const struct sfx_domain *domain;
    const struct sfx_flow *flow;
    double tau;
    int components;
    /* The groups of a cycle do not wait for each other within a round. That repeats more cells, but
     * keeps more workers busy. */
    bool at_once;
    /* NULL unless the solves have an `outflow`, which needs one velocity everywhere. */
    const struct sfx_rim *traced;
    bool has_correction; /* as in struct sfx_sweep */
    bool one_by_one;     /* solves never come in a row */
    int lanes;           /* sweeps that are submitted together */
    double solves_left;  /* in the run, roughly */
};

/* A handle per tile, or NULL for zeros. If it varies, each has the values of one solve after
 * another. */
struct sfx_given {
    starpu_data_handle_t *handles;
    bool varies;
    int first_plane;
};

struct sfx_implicit_solves {
    struct sfx_array *f, *k; /* a plane per component; k is NULL unless an update uses it */
    struct sfx_given source; /* laid out like f */
    struct sfx_given inflow; /* per component, the row of the boundary */
    const struct sfx_sweep_update *updates; /* by stage */
    int stages, count;
    int first_plane;           /* of f */
    struct sfx_array *outflow; /* on the rim: gets the last solve's y there */
};

#endif
