/* A macrocell mesh as one rank sees it: the whole space, and its own groups as tiles. */
#ifndef SFX_GRAPHS_DG_DOMAIN_H
#define SFX_GRAPHS_DG_DOMAIN_H

#include "graphs/solver.h"
#include "meshes/borders.h"

struct sfx_domain {
    struct sfx_space space;
    struct sfx_groups groups;
    const struct sfx_tiling *tiling;
    struct sfx_borders *borders; /* by tile */
    int workers;                 /* over all ranks */
    int cores;                   /* this rank's */
    bool wavefronts;             /* whether sweeps are ordered for a GPU */
};

/* Reads the space, and sets what a solver says of it, with one unknown per node. */
int sfx_dg_configure(const struct sfx_settings *settings, struct sfx_space *space,
                     struct sfx_solver *solver);
void sfx_dg_describe(struct sfx_solver *solver, const char *name);

/* Makes or remakes the groups, and the solver's tiling. `upwind` is as for sfx_groups_make. */
void sfx_domain_cut(struct sfx_domain *domain, struct sfx_solver *solver,
                    const struct sfx_layout *layout, int count, const struct sfx_graph *upwind);
void sfx_domain_release(struct sfx_domain *domain);

/* That of an array with so many doubles per node. */
struct sfx_array_shape sfx_domain_shape(const struct sfx_domain *domain, int planes);

static inline int sfx_domain_group(const struct sfx_domain *domain, int tile)
{
    return domain->tiling->first + tile;
}

/* The threads that work which goes tile by tile can use. */
static inline int sfx_domain_threads(const struct sfx_domain *domain)
{
    return SFX_MIN(domain->cores, domain->tiling->local);
}

/* A subcell of one of this rank's tiles. */
struct sfx_local_subcell {
    struct sfx_subcell subcell;
    int tile;
    int number;      /* among the tile's subcells */
    int node, nodes; /* its first in the tile, and how many */
};

/* Calls `visit` on one of `parts` even shares of each tile's subcells. */
int sfx_domain_visit(const struct sfx_domain *domain, int part, int parts,
                     int (*visit)(void *context, struct sfx_local_subcell), void *context);

#endif
