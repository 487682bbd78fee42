#include "graphs/dg/subset.h"

#include <stdlib.h>

#include "base/memory.h"

void sfx_subset_create(struct sfx_subset *subset, const struct sfx_domain *domain,
                       int (*count)(const void *context, int macrocell), const void *context)
{
    int cells = domain->space.mesh.cell_count;
    *subset = (struct sfx_subset){domain->space, domain->groups, *domain->tiling};
    subset->space.given = NULL;
    subset->space.runs = NULL;
    subset->space.run_count = subset->space.run_capacity = 0;
    subset->space.resolutions =
        sfx_alloc(domain->space.mesh.region_count, sizeof(struct sfx_resolution));
    subset->space.first_node = sfx_alloc(cells + 1, sizeof(int));
    subset->groups.space = &subset->space;
    subset->groups.nodes = sfx_alloc(subset->groups.count, sizeof(int));
    subset->groups.offset = sfx_alloc(cells, sizeof(int));
    subset->tiling.groups = &subset->groups;
    for (int cell = 0; cell < cells; cell++) {
        int values = count(context, cell),
            *in_group = &subset->groups.nodes[subset->groups.group_of[cell]];
        subset->space.first_node[cell + 1] = subset->space.first_node[cell] + values;
        subset->groups.offset[cell] = *in_group;
        *in_group += values;
    }
}

void sfx_subset_destroy(struct sfx_subset *subset)
{
    free(subset->space.resolutions);
    free(subset->space.first_node);
    free(subset->space.runs);
    free(subset->groups.nodes);
    free(subset->groups.offset);
}

struct sfx_array_shape sfx_subset_shape(const struct sfx_subset *subset, int planes)
{
    return (struct sfx_array_shape){.columns = sfx_space_nodes(&subset->space),
                                    .rows = 1,
                                    .planes = planes,
                                    .item_size = sizeof(double)};
}
