/* Pairs the corners of periodic entities by their places. Gmsh gives the affine map of a
 * transfinite surface, but may list none of its pairs of nodes. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "meshes/gmsh_file.h"

struct corners {
    int *nodes, count; /* with repeats */
};

/* Cubes so small that each holds one node at most. */
struct bins {
    double origin[3], width;
    struct sfx_tuple_table table;
};

static struct corners corners_of(const struct sfx_gmsh_file *file,
                                 const struct sfx_gmsh_index *nodes, int dimension, int entity)
{
    struct corners corners = {sfx_alloc(file->element_count, 4 * sizeof(int))};
    for (int e = 0; e < file->element_count; e++) {
        const struct sfx_gmsh_element *element = &file->elements[e];
        if (element->entity != entity || element->type->dimension != dimension)
            continue;
        for (int k = 0; k < SFX_MIN(2 * dimension, element->type->nodes); k++) {
            long tag = file->references[element->first + k];
            int node = sfx_gmsh_index_find(nodes, tag);
            if (node >= 0)
                corners.nodes[corners.count++] = node;
        }
    }
    return corners;
}

/* The bits of `nudges` move the point a little up or down each axis; -1 leaves it in place. */
static struct sfx_tuple bin_of(const struct bins *bins, const double point[3], int nudges)
{
    struct sfx_tuple key = {0};
    for (int i = 0; i < 3; i++) {
        double nudge = nudges < 0 ? 0 : (nudges >> i & 1) - 0.5;
        double place = floor((point[i] - bins->origin[i]) / bins->width + nudge);
        key.items[i] = (int)fmax(-1e9, fmin(place, 1e9));
    }
    return key;
}

static struct bins make_bins(const struct sfx_gmsh_file *file, struct corners corners)
{
    struct bins bins = {.table = sfx_tuple_table_make(corners.count)};
    for (int c = 0; c < corners.count; c++)
        for (int i = 0; i < 3; i++) {
            bins.origin[i] = file->nodes[corners.nodes[0]].point[i];
            double offset = file->nodes[corners.nodes[c]].point[i] - bins.origin[i];
            bins.width = fmax(bins.width, 2e-8 * fabs(offset));
        }
    for (int c = 0; c < corners.count; c++) {
        int node = corners.nodes[c];
        sfx_tuple_table_add(&bins.table, bin_of(&bins, file->nodes[node].point, -1), node);
    }
    return bins;
}

static int find_image(const struct bins *bins, const double map[16], const double point[3])
{
    double image[3];
    for (int i = 0; i < 3; i++, map += 4)
        image[i] = map[0] * point[0] + map[1] * point[1] + map[2] * point[2] + map[3];
    int node = -1;
    for (int nudges = 0; nudges < 8 && node < 0; nudges++)
        node = sfx_tuple_table_find(&bins->table, bin_of(bins, image, nudges));
    return node;
}

int *sfx_gmsh_pair_by_place(const struct sfx_gmsh_file *file, const struct sfx_gmsh_index *nodes,
                            const struct sfx_gmsh_link *link, int *pair_count)
{
    struct corners own = corners_of(file, nodes, link->dimension, link->entity);
    struct corners master = corners_of(file, nodes, link->dimension, link->master);
    struct bins bins = make_bins(file, own);
    int *pairs = sfx_alloc(master.count, 2 * sizeof *pairs);
    bool complete = bins.width > 0 && master.count == own.count;
    for (size_t c = 0; c < (size_t)master.count && complete; c++) {
        pairs[2 * c] = find_image(&bins, link->map, file->nodes[master.nodes[c]].point);
        pairs[2 * c + 1] = master.nodes[c];
        complete = pairs[2 * c] >= 0;
    }
    sfx_tuple_table_release(&bins.table);
    free(own.nodes);
    free(master.nodes);
    *pair_count = master.count;
    if (complete)
        return pairs;
    free(pairs);
    return NULL;
}
