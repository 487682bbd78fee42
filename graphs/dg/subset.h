/* Values that only some macrocells have, as a space of their own. An array on its tiling keeps them
 * in the order of the macrocells, or of the runs added to its space, so a checkpoint can hold it.
 */
#ifndef SFX_GRAPHS_DG_SUBSET_H
#define SFX_GRAPHS_DG_SUBSET_H

#include "graphs/dg/domain.h"

struct sfx_subset {
    struct sfx_space space; /* its subcells are single nodes */
    struct sfx_groups groups;
    struct sfx_tiling tiling;
};

/* `count` says how many values a macrocell has. The subset must stay where it is. */
void sfx_subset_create(struct sfx_subset *subset, const struct sfx_domain *domain,
                       int (*count)(const void *context, int macrocell), const void *context);
/* Accepts a subset that is all zeros. */
void sfx_subset_destroy(struct sfx_subset *subset);

/* That of an array with so many doubles per value. */
struct sfx_array_shape sfx_subset_shape(const struct sfx_subset *subset, int planes);

#endif
