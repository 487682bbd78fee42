/* From the lists of a Gmsh file to a macrocell mesh. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "meshes/gmsh_file.h"

struct assembly {
    const struct sfx_gmsh_file *file;
    struct sfx_mesh_draft draft;
    struct sfx_gmsh_index nodes;
    struct sfx_tuple_table entities, cells;
    int *sources; /* the element of each cell */
};

/* The lexicographic place of each of Gmsh's nodes. */
static const int quadrilateral_places[9] = {0, 2, 8, 6, 1, 5, 7, 3, 4};
static const int hexahedron_places[27] = {0,  2,  8,  6,  18, 20, 26, 24, 1,  3,  9,  5,  11, 7,
                                          17, 15, 19, 21, 23, 25, 4,  10, 12, 14, 16, 22, 13};

static int refuse_shape(const struct sfx_gmsh_element *element)
{
    return sfx_fail(SFX_BAD_INPUT,
                    "element %ld is a %s, but only quadrilaterals and hexahedra are supported; in "
                    "Gmsh, use Recombine with Transfinite or Extrude, or set "
                    "Mesh.SubdivisionAlgorithm = 2 for hexahedra (1 for quadrilaterals)",
                    element->tag, element->type->refused_shape);
}

/* The cells are the elements of the highest dimension. */
static int survey(const struct sfx_gmsh_file *file, int *dimension, int *count)
{
    for (int e = 0; e < file->element_count; e++)
        *dimension = SFX_MAX(*dimension, file->elements[e].type->dimension);
    if (*dimension < 2)
        return sfx_fail(SFX_BAD_INPUT, "there are no quadrilaterals or hexahedra; run gmsh -2 or "
                                       "-3, with the domain in a Physical Surface or Volume");
    for (int e = 0; e < file->element_count; e++) {
        const struct sfx_gmsh_element *element = &file->elements[e];
        if (element->type->dimension == *dimension && element->type->refused_shape)
            return refuse_shape(element);
        *count += element->type->dimension == *dimension;
    }
    if (*count > SFX_MAX_MACROCELLS)
        return sfx_fail(SFX_BAD_INPUT, "there are more than %d cells", SFX_MAX_MACROCELLS);
    return SFX_OK;
}

static int index_lists(struct assembly *assembly)
{
    const struct sfx_gmsh_file *file = assembly->file;
    SFX_TRY(sfx_gmsh_index_make(&assembly->nodes, file));
    for (int e = 0; e < file->entity_count; e++) {
        struct sfx_tuple key = {{file->entities[e].dimension, file->entities[e].tag}};
        sfx_tuple_table_add(&assembly->entities, key, e);
    }
    return SFX_OK;
}

static int group_of(const struct assembly *assembly, const struct sfx_gmsh_element *element)
{
    struct sfx_tuple key = {{element->type->dimension, element->entity}};
    int entity = sfx_tuple_table_find(&assembly->entities, key);
    return entity < 0 ? element->group : assembly->file->entities[entity].group;
}

static int find_nodes(const struct assembly *assembly, const struct sfx_gmsh_element *element,
                      int nodes[27])
{
    for (int k = 0; k < element->type->nodes; k++) {
        long tag = assembly->file->references[element->first + k];
        nodes[k] = sfx_gmsh_index_find(&assembly->nodes, tag);
        if (nodes[k] < 0)
            return sfx_fail(SFX_BAD_INPUT, "element %ld has node %ld, which $Nodes lacks",
                            element->tag, tag);
    }
    return SFX_OK;
}

/* MSH 2 lists an element once for each of its groups. Returns the earlier cell, or -1. */
static int find_twin(struct assembly *assembly, const struct sfx_gmsh_element *element,
                     const int nodes[27])
{
    const struct sfx_gmsh_file *file = assembly->file;
    struct sfx_tuple key = {{nodes[0], nodes[1], nodes[2], nodes[4]}};
    int cell = sfx_tuple_table_add(&assembly->cells, key, assembly->draft.mesh->cell_count);
    if (cell < 0)
        return -1;
    const struct sfx_gmsh_element *twin = &file->elements[assembly->sources[cell]];
    bool same = twin->type == element->type &&
                memcmp(file->references + twin->first, file->references + element->first,
                       element->type->nodes * sizeof(long)) == 0;
    return same ? cell : -1;
}

static int flatten(struct sfx_draft_cell *cell, int node_count)
{
    double(*points)[3] = cell->points, z = points[0][2];
    double size = hypot(points[8][0] - points[0][0], points[8][1] - points[0][1]);
    for (int k = 0; k < node_count; k++) {
        if (fabs(points[quadrilateral_places[k]][2] - z) > 1e-8 * size)
            return sfx_fail(SFX_BAD_INPUT,
                            "element %ld is not in a plane of constant z; for a 3D mesh, run "
                            "gmsh -3 with the domain in a Physical Volume",
                            cell->element);
        points[quadrilateral_places[k]][2] = 0;
    }
    return SFX_OK;
}

static int add_cell(struct assembly *assembly, int index)
{
    const struct sfx_gmsh_element *element = &assembly->file->elements[index];
    struct sfx_macromesh *mesh = assembly->draft.mesh;
    int nodes[27] = {0}, count = element->type->nodes, corners = 1 << mesh->dimension;
    SFX_TRY(find_nodes(assembly, element, nodes));
    struct sfx_draft_cell cell = {element->tag, group_of(assembly, element)};
    int twin = find_twin(assembly, element, nodes);
    if (twin >= 0) {
        mesh->stored[twin].region = sfx_lowest_group(mesh->stored[twin].region, cell.region);
        return SFX_OK;
    }
    assembly->sources[mesh->cell_count] = index;
    cell.given = count == sfx_macrocell_point_count(mesh->dimension) ? 3 : count > corners;
    /* Gmsh goes round each quadrilateral. */
    for (int k = 0; k < corners; k++)
        cell.corners[k] = nodes[k ^ (k >> 1 & 1)];
    const int *places = mesh->dimension == 2 ? quadrilateral_places : hexahedron_places;
    for (int k = 0; k < count; k++)
        memcpy(cell.points[places[k]], assembly->file->nodes[nodes[k]].point, sizeof *cell.points);
    if (mesh->dimension == 2)
        SFX_TRY(flatten(&cell, count));
    return sfx_mesh_draft_add(&assembly->draft, &cell);
}

static int tag_face(struct assembly *assembly, const struct sfx_gmsh_element *element)
{
    if (element->type->refused_shape)
        return refuse_shape(element);
    int nodes[27] = {0};
    SFX_TRY(find_nodes(assembly, element, nodes));
    sfx_mesh_draft_tag(&assembly->draft, nodes, group_of(assembly, element));
    return SFX_OK;
}

static int *listed_pairs(const struct assembly *assembly, const struct sfx_gmsh_link *link,
                         int *pair_count)
{
    int *pairs = sfx_alloc(link->pairs, 2 * sizeof *pairs);
    int count = 0;
    for (int p = 0; p < link->pairs; p++) {
        const long *tags = &assembly->file->references[link->first + 2 * p];
        pairs[count] = sfx_gmsh_index_find(&assembly->nodes, tags[0]);
        pairs[count + 1] = sfx_gmsh_index_find(&assembly->nodes, tags[1]);
        if (pairs[count] >= 0 && pairs[count + 1] >= 0)
            count += 2;
    }
    *pair_count = count / 2;
    return pairs;
}

static int join_link(struct assembly *assembly, const struct sfx_gmsh_link *link)
{
    int count = 0;
    int *pairs = sfx_gmsh_pair_by_place(assembly->file, &assembly->nodes, link, &count);
    if (!pairs)
        pairs = listed_pairs(assembly, link, &count);
    /* Gmsh also lists the links of parts that it did not save. */
    bool unsaved = link->pairs > 0 && count == 0;
    int status = unsaved ? SFX_OK : sfx_mesh_draft_join(&assembly->draft, pairs, count);
    free(pairs);
    if (status != SFX_OK)
        sfx_error_set(
            "$Periodic entities %d and %d: %s; mesh both alike and put both in physical groups",
            link->entity, link->master, sfx_error_message());
    return status;
}

static int build(struct assembly *assembly, int dimension)
{
    const struct sfx_gmsh_file *file = assembly->file;
    SFX_TRY(index_lists(assembly));
    for (int e = 0; e < file->element_count; e++)
        if (file->elements[e].type->dimension == dimension)
            SFX_TRY(add_cell(assembly, e));
    SFX_TRY(sfx_mesh_draft_connect(&assembly->draft));
    for (int l = 0; l < file->link_count; l++)
        if (file->links[l].dimension == dimension - 1)
            SFX_TRY(join_link(assembly, &file->links[l]));
    for (int e = 0; e < file->element_count; e++)
        if (file->elements[e].type->dimension == dimension - 1)
            SFX_TRY(tag_face(assembly, &file->elements[e]));
    sfx_mesh_draft_name(&assembly->draft, file->names, file->name_count);
    return SFX_OK;
}

int sfx_gmsh_file_assemble(const struct sfx_gmsh_file *file, struct sfx_macromesh *mesh)
{
    int dimension = 0, count = 0;
    SFX_TRY(survey(file, &dimension, &count));
    struct assembly assembly = {
        .file = file,
        .entities = sfx_tuple_table_make(file->entity_count),
        .cells = sfx_tuple_table_make(count),
        .sources = sfx_alloc(count, sizeof(int)),
    };
    sfx_mesh_draft_begin(&assembly.draft, mesh, dimension, count, file->node_count);
    int status = build(&assembly, dimension);
    sfx_gmsh_index_release(&assembly.nodes);
    sfx_tuple_table_release(&assembly.entities);
    sfx_tuple_table_release(&assembly.cells);
    free(assembly.sources);
    return sfx_mesh_draft_end(&assembly.draft, status);
}
