/* The hierarchy of grids, coarsened along x and y down to one column. The finer ones are tiled as
 * the domain is. The rest are whole: one task on rank 0 has them, in its scratch. The first whole
 * grid is also the last tiled one, unless the domain is a lone tile and all grids are whole. */
#ifndef SFX_GRAPHS_LES_MULTIGRID_GRIDS_H
#define SFX_GRAPHS_LES_MULTIGRID_GRIDS_H

#include "graphs/les/inverse.h"
#include "graphs/runtime/halo.h"

enum {
    SFX_MG_MOST_GRIDS = 64 /* each halves an axis */
};

enum sfx_mg_field {
    SFX_MG_NO_FIELD = -1,
    SFX_MG_RHS,
    SFX_MG_SOLUTION,
    SFX_MG_SPARE, /* sweeps alternate between this and the solution */
    SFX_MG_FIELDS
};

struct sfx_mg_grid {
    struct sfx_terrain terrain; /* shares the domain's levels */
    int cells_per_item[2];
    bool nested; /* its cells and cuts fall on those of the next grid */

    /* If tiled. The finest grid borrows its right-hand side and solution, even if it is whole. */
    struct sfx_array fields[SFX_MG_FIELDS];
    struct sfx_array ground; /* created only over terrain */
    struct sfx_halo *halo, *side_halo;

    /* If whole. */
    struct sfx_tiling lone;
    struct sfx_les_mesh whole;
    struct sfx_array whole_ground;
    size_t offsets[SFX_MG_FIELDS]; /* in the scratch */
};

struct sfx_mg_grids {
    const struct sfx_les_domain *domain;
    int count;
    int first_whole;
    struct sfx_inverse_needs needs;
    struct sfx_mg_grid items[SFX_MG_MOST_GRIDS];
};

/* Allocates nothing, and needs no runtime. */
void sfx_mg_grids_plan(struct sfx_mg_grids *grids, const struct sfx_les_domain *domain);
/* Of planned grids. Collective. */
void sfx_mg_grids_create(struct sfx_mg_grids *grids, const struct sfx_array *input,
                         const struct sfx_array *output);
void sfx_mg_grids_destroy(struct sfx_mg_grids *grids);

static inline bool sfx_mg_borrowed(int grid, enum sfx_mg_field field)
{
    return grid == 0 && field != SFX_MG_SPARE;
}

#endif
