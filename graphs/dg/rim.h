/* The nodes on the boundary of a domain. A tile's stand in the row of its first border. */
#ifndef SFX_GRAPHS_DG_RIM_H
#define SFX_GRAPHS_DG_RIM_H

#include "graphs/dg/sample.h"
#include "graphs/dg/subset.h"

struct sfx_rim_node {
    double position[3];
    double normal[3];  /* outwards, as long as the node's share of the area */
    int boundary;      /* index in the mesh's table; a solver sets -1 where it needs no values */
    int node, global;  /* in the tile, and in the space */
    bool only_leaving; /* a solver sets it where it needs only the solutions that flow out */
};

struct sfx_rim {
    const struct sfx_domain *domain;
    struct sfx_rim_node **nodes; /* by tile */
    struct sfx_subset subset;
};

/* The rim must stay where it is. */
void sfx_rim_create(struct sfx_rim *rim, const struct sfx_domain *domain);
/* Accepts a rim that is all zeros. */
void sfx_rim_destroy(struct sfx_rim *rim);

static inline int sfx_rim_count(const struct sfx_rim *rim, int tile)
{
    return rim->domain->borders[tile].items[0].own.count;
}

/* Values that a case gives on its boundaries. */
struct sfx_rim_formulas {
    int fields;
    const struct sfx_formula **formulas; /* by boundary and field; NULL for the default */
    double defaults[16];                 /* by field */
    uint64_t noise_key;
    bool vary; /* in time */
};

/* Reads boundaries.*.NAME for each field. The caller frees `formulas`. */
void sfx_rim_read(struct sfx_rim_formulas *given, const struct sfx_settings *settings,
                  const struct sfx_space *space, const struct sfx_quantity *fields, int count);

/* A new handle for each tile on the rim, with a plane per moment and field; NULL for the others.
 * Sets *handles even on failure. */
int sfx_rim_sample(const struct sfx_rim *rim, const struct sfx_rim_formulas *given,
                   struct sfx_moments moments, starpu_data_handle_t **handles);

#endif
