/* The life of a draft, and its tables of regions and boundaries. */
#include "meshes/macromesh_draft.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

void sfx_mesh_draft_begin(struct sfx_mesh_draft *draft, struct sfx_macromesh *mesh, int dimension,
                          int most_cells, int vertex_count)
{
    size_t points = (size_t)most_cells * (size_t)sfx_macrocell_point_count(dimension);
    *mesh = (struct sfx_macromesh){.dimension = dimension};
    mesh->stored = sfx_alloc(most_cells, sizeof *mesh->stored);
    mesh->points = sfx_alloc(points, sizeof *mesh->points);
    *draft = (struct sfx_mesh_draft){.mesh = mesh, .vertex_count = vertex_count};
    draft->corners = sfx_alloc(most_cells, sizeof *draft->corners);
}

int sfx_mesh_draft_end(struct sfx_mesh_draft *draft, int status)
{
    free(draft->corners);
    free(draft->first_face);
    free(draft->next_face);
    free(draft->images);
    sfx_tuple_table_release(&draft->faces);
    if (status != SFX_OK)
        sfx_macromesh_release(draft->mesh);
    return status;
}

static int by_number(const void *a, const void *b)
{
    int first = ((const struct sfx_mesh_group *)a)->number;
    int second = ((const struct sfx_mesh_group *)b)->number;
    return (first > second) - (first < second);
}

static int index_of(const struct sfx_mesh_group *groups, int count, int number)
{
    struct sfx_mesh_group key = {number};
    const struct sfx_mesh_group *found = bsearch(&key, groups, count, sizeof key, by_number);
    return found ? (int)(found - groups) : -1;
}

/* Makes the table of the numbers that `uses` point to, and replaces each by its index there. */
static struct sfx_mesh_group *tabulate(int **uses, int use_count, int *count)
{
    struct sfx_mesh_group *groups = sfx_alloc(use_count, sizeof *groups);
    struct sfx_tuple_table seen = sfx_tuple_table_make(use_count);
    *count = 0;
    for (int u = 0; u < use_count; u++)
        if (sfx_tuple_table_add(&seen, (struct sfx_tuple){{*uses[u]}}, u) < 0)
            groups[(*count)++].number = *uses[u];
    sfx_tuple_table_release(&seen);
    qsort(groups, *count, sizeof *groups, by_number);
    for (int u = 0; u < use_count; u++)
        *uses[u] = index_of(groups, *count, *uses[u]);
    return sfx_resize(groups, *count, sizeof *groups);
}

static void name_groups(struct sfx_mesh_group *groups, int count, int dimension,
                        const struct sfx_group_name *names, int name_count)
{
    for (int n = 0; n < name_count; n++) {
        int g = index_of(groups, count, names[n].number);
        if (g >= 0 && names[n].dimension == dimension && *names[n].name && !groups[g].name)
            groups[g].name = sfx_format("%s", names[n].name);
    }
    for (int g = 0; g < count; g++) {
        int number = groups[g].number;
        if (!groups[g].name)
            groups[g].name = number ? sfx_format("%d", number) : sfx_format(SFX_UNTAGGED);
    }
}

void sfx_mesh_draft_name(struct sfx_mesh_draft *draft, const struct sfx_group_name *names,
                         int name_count)
{
    struct sfx_macromesh *mesh = draft->mesh;
    int **uses = sfx_alloc(mesh->cell_count, 6 * sizeof(int *));
    for (int c = 0; c < mesh->cell_count; c++)
        uses[c] = &mesh->stored[c].region;
    mesh->regions = tabulate(uses, mesh->cell_count, &mesh->region_count);
    name_groups(mesh->regions, mesh->region_count, mesh->dimension, names, name_count);

    int count = 0;
    for (int c = 0; c < mesh->cell_count; c++)
        for (int f = 0; f < 2 * mesh->dimension; f++)
            if (mesh->stored[c].faces[f].neighbour < 0)
                uses[count++] = &mesh->stored[c].faces[f].boundary;
    mesh->boundaries = tabulate(uses, count, &mesh->boundary_count);
    name_groups(mesh->boundaries, mesh->boundary_count, mesh->dimension - 1, names, name_count);
    free(uses);
}
