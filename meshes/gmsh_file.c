/* The sections of MSH 2.2 and 4.1. */
#include "meshes/gmsh_file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "meshes/gmsh_scan.h"

/* Lists grow by what is read, never by what a count promises. Their room is a power of two. */
static void *grown(void *items, int count, size_t size)
{
    if (count == INT_MAX)
        sfx_fatal("a mesh file lists more than %d items", INT_MAX);
    return count & (count - 1) ? items : sfx_resize(items, SFX_MAX(2 * (size_t)count, 1), size);
}

#define APPEND(items, count, item)                                                                 \
    do {                                                                                           \
        (items) = grown(items, count, sizeof *(items));                                            \
        (items)[(count)++] = (item);                                                               \
    } while (0)

static const struct sfx_gmsh_type types[] = {
    [1] = {1, 2},
    [2] = {2, 3, "triangle"},
    [3] = {2, 4},
    [4] = {3, 4, "tetrahedron"},
    [5] = {3, 8},
    [6] = {3, 6, "prism"},
    [7] = {3, 5, "pyramid"},
    [8] = {1, 3},
    [9] = {2, 6, "triangle"},
    [10] = {2, 9},
    [11] = {3, 10, "tetrahedron"},
    [12] = {3, 27},
    [13] = {3, 18, "prism"},
    [14] = {3, 14, "pyramid"},
    [15] = {0, 1},
    [16] = {2, 8},
    [17] = {3, 20},
    [18] = {3, 15, "prism"},
    [19] = {3, 13, "pyramid"},
};

static void skip_reals(struct sfx_scan *scan, int count)
{
    for (int i = 0; i < count && !scan->failed; i++)
        sfx_scan_real(scan);
}

static void skip_ints(struct sfx_scan *scan, int count)
{
    for (int i = 0; i < count && !scan->failed; i++)
        sfx_scan_int(scan);
}

static void read_references(struct sfx_scan *scan, struct sfx_gmsh_file *file, long count)
{
    for (long i = 0; i < count && !scan->failed; i++)
        APPEND(file->references, file->reference_count, sfx_scan_size(scan));
}

static void read_point(struct sfx_scan *scan, double point[3])
{
    for (int i = 0; i < 3; i++)
        point[i] = sfx_scan_real(scan);
}

static void read_element(struct sfx_scan *scan, struct sfx_gmsh_file *file,
                         struct sfx_gmsh_element element, int type)
{
    if (type < 1 || type >= SFX_COUNT(types)) {
        sfx_scan_fail(scan,
                      "element %ld has the unsupported type %d; use quadrilaterals or hexahedra "
                      "with Mesh.ElementOrder = 1 or 2",
                      element.tag, type);
        return;
    }
    element.type = &types[type];
    element.first = file->reference_count;
    read_references(scan, file, element.type->nodes);
    APPEND(file->elements, file->element_count, element);
}

static void read_names(struct sfx_scan *scan, struct sfx_gmsh_file *file)
{
    scan->binary = false;
    for (int left = sfx_scan_count(scan, 3); left > 0 && !scan->failed; left--) {
        struct sfx_group_name name = {.dimension = sfx_scan_int(scan)};
        name.number = sfx_scan_int(scan);
        name.name = sfx_scan_name(scan);
        APPEND(file->names, file->name_count, name);
    }
}

/* MSH 2 starts even a binary section with a line of text. */
static int read_count_2(struct sfx_scan *scan)
{
    scan->binary = false;
    int count = sfx_scan_count(scan, 4);
    sfx_scan_end_line(scan);
    scan->binary = scan->binary_file;
    return count;
}

/* A node's entity, and its parameters on a curve or a surface. */
static void skip_parameters_2(struct sfx_scan *scan)
{
    int dimension = sfx_scan_int(scan);
    skip_ints(scan, 1);
    skip_reals(scan, dimension < 3 ? dimension : 0);
}

static void read_nodes_2(struct sfx_scan *scan, struct sfx_gmsh_file *file, bool parametric)
{
    for (int left = read_count_2(scan); left > 0 && !scan->failed; left--) {
        struct sfx_gmsh_node node = {sfx_scan_size(scan)};
        read_point(scan, node.point);
        if (parametric)
            skip_parameters_2(scan);
        APPEND(file->nodes, file->node_count, node);
    }
}

static void read_elements_2(struct sfx_scan *scan, struct sfx_gmsh_file *file)
{
    int type = 0, labels = 0, left_in_block = 0;
    for (int left = read_count_2(scan); left > 0 && !scan->failed; left--) {
        while (scan->binary && left_in_block == 0 && !scan->failed) {
            type = sfx_scan_int(scan);
            left_in_block = sfx_scan_count(scan, 2);
            labels = sfx_scan_count(scan, 1);
        }
        left_in_block--;
        struct sfx_gmsh_element element = {sfx_scan_size(scan)};
        if (!scan->binary) {
            type = sfx_scan_int(scan);
            labels = sfx_scan_count(scan, 1);
        }
        element.group = labels > 0 ? abs(sfx_scan_int(scan)) : 0;
        element.entity = labels > 1 ? sfx_scan_int(scan) : 0;
        skip_ints(scan, labels - 2);
        read_element(scan, file, element, type);
    }
}

static void read_entity(struct sfx_scan *scan, struct sfx_gmsh_file *file, int dimension)
{
    struct sfx_gmsh_entity entity = {dimension, sfx_scan_int(scan)};
    skip_reals(scan, dimension == 0 ? 3 : 6);
    /* A group's sign gives the entity's orientation in it. */
    for (int left = sfx_scan_count(scan, 1); left > 0 && !scan->failed; left--)
        entity.group = sfx_lowest_group(entity.group, abs(sfx_scan_int(scan)));
    if (dimension > 0)
        skip_ints(scan, sfx_scan_count(scan, 1));
    APPEND(file->entities, file->entity_count, entity);
}

static void read_entities(struct sfx_scan *scan, struct sfx_gmsh_file *file)
{
    int counts[4];
    for (int dimension = 0; dimension < 4; dimension++)
        counts[dimension] = sfx_scan_count(scan, 5);
    for (int dimension = 0; dimension < 4; dimension++)
        for (int i = 0; i < counts[dimension] && !scan->failed; i++)
            read_entity(scan, file, dimension);
}

/* Returns the number of blocks; the total and the range of tags are not needed. */
static int read_header_4(struct sfx_scan *scan)
{
    int blocks = sfx_scan_count(scan, 4);
    sfx_scan_count(scan, 2);
    sfx_scan_size(scan);
    sfx_scan_size(scan);
    return blocks;
}

static void read_nodes_4(struct sfx_scan *scan, struct sfx_gmsh_file *file)
{
    for (int blocks = read_header_4(scan); blocks > 0 && !scan->failed; blocks--) {
        int dimension = sfx_scan_int(scan);
        skip_ints(scan, 1);
        int parameters = sfx_scan_int(scan) ? dimension : 0;
        int first = file->node_count;
        for (int left = sfx_scan_count(scan, 4); left > 0 && !scan->failed; left--)
            APPEND(file->nodes, file->node_count, (struct sfx_gmsh_node){sfx_scan_size(scan)});
        for (int n = first; n < file->node_count && !scan->failed; n++) {
            read_point(scan, file->nodes[n].point);
            skip_reals(scan, parameters);
        }
    }
}

static void read_elements_4(struct sfx_scan *scan, struct sfx_gmsh_file *file)
{
    for (int blocks = read_header_4(scan); blocks > 0 && !scan->failed; blocks--) {
        skip_ints(scan, 1);
        int entity = sfx_scan_int(scan);
        int type = sfx_scan_int(scan);
        for (int left = sfx_scan_count(scan, 2); left > 0 && !scan->failed; left--) {
            struct sfx_gmsh_element element = {sfx_scan_size(scan), .entity = entity};
            read_element(scan, file, element, type);
        }
    }
}

static void read_map(struct sfx_scan *scan, double map[16], int version)
{
    int count = version == 4 ? sfx_scan_count(scan, 1) : 0;
    if (version == 2 && sfx_scan_more(scan) && *scan->at == 'A') {
        char affine[SFX_SCAN_WORD_SIZE];
        sfx_scan_word(scan, affine);
        count = 16;
    }
    for (int i = 0; i < SFX_MIN(count, 16); i++)
        map[i] = sfx_scan_real(scan);
    skip_reals(scan, count - 16);
}

static void read_periodic(struct sfx_scan *scan, struct sfx_gmsh_file *file, int version)
{
    scan->binary &= version == 4;
    for (int left = sfx_scan_count(scan, 4); left > 0 && !scan->failed; left--) {
        struct sfx_gmsh_link link = {.dimension = sfx_scan_int(scan)};
        link.entity = sfx_scan_int(scan);
        link.master = sfx_scan_int(scan);
        read_map(scan, link.map, version);
        link.first = file->reference_count;
        link.pairs = sfx_scan_count(scan, 2);
        read_references(scan, file, 2L * link.pairs);
        APPEND(file->links, file->link_count, link);
    }
}

static void expect(struct sfx_scan *scan, const char *expected)
{
    char word[SFX_SCAN_WORD_SIZE];
    sfx_scan_word(scan, word);
    if (strcmp(word, expected) != 0)
        sfx_scan_fail(scan, "expected %s, not '%s': the file is truncated or damaged", expected,
                      word);
}

static void skip_to(struct sfx_scan *scan, const char *word)
{
    const char *found = memmem(scan->at, scan->end - scan->at, word, strlen(word));
    if (found)
        scan->at = found;
    else
        sfx_scan_fail(scan, "the file is truncated: this section has no %s", word);
}

/* Returns the major version. */
static int read_format(struct sfx_scan *scan)
{
    if (!memmem(scan->at, scan->end - scan->at, "$MeshFormat", strlen("$MeshFormat")))
        sfx_scan_fail(scan, "this is not a Gmsh mesh: it has no $MeshFormat");
    skip_to(scan, "$MeshFormat");
    sfx_scan_end_line(scan);
    double version = sfx_scan_real(scan);
    bool old = version >= 2 && version < 3;
    if (!old && version != 4.1)
        sfx_scan_fail(scan, "MSH %g is not supported; save with gmsh -format msh41", version);
    bool binary = sfx_scan_int(scan);
    int size = sfx_scan_int(scan);
    if (binary && size != 8 && (old || size != 4))
        sfx_scan_fail(scan, "a data size of %d is not supported", size);
    scan->size_bytes = old ? 4 : size;
    if (binary) {
        sfx_scan_end_line(scan);
        scan->binary = scan->binary_file = true;
        int one = sfx_scan_int(scan);
        scan->swapped = one == 1 << 24;
        if (one != 1 && !scan->swapped)
            sfx_scan_fail(scan, "the mark of the byte order is damaged");
    }
    expect(scan, "$EndMeshFormat");
    return old ? 2 : 4;
}

static void read_section(struct sfx_scan *scan, struct sfx_gmsh_file *file, int version)
{
    char name[SFX_SCAN_WORD_SIZE], end[SFX_SCAN_WORD_SIZE + 4];
    sfx_scan_word(scan, name);
    if (name[0] != '$') {
        sfx_scan_fail(scan, "expected a section, not '%s'", name);
        return;
    }
    snprintf(end, sizeof end, "$End%s", name + 1);
    sfx_scan_end_line(scan);
    scan->binary = scan->binary_file;
    if (strcmp(name, "$PhysicalNames") == 0)
        read_names(scan, file);
    else if (strcmp(name, "$Entities") == 0 && version == 4)
        read_entities(scan, file);
    else if (strcmp(name, "$Nodes") == 0 && version == 4)
        read_nodes_4(scan, file);
    else if (strcmp(name, "$Nodes") == 0 || strcmp(name, "$ParametricNodes") == 0)
        read_nodes_2(scan, file, strcmp(name, "$Nodes") != 0);
    else if (strcmp(name, "$Elements") == 0)
        (version == 2 ? read_elements_2 : read_elements_4)(scan, file);
    else if (strcmp(name, "$Periodic") == 0)
        read_periodic(scan, file, version);
    else if (strcmp(name, "$PartitionedEntities") == 0)
        sfx_scan_fail(scan, "the mesh is partitioned; save it whole, without -part");
    else
        skip_to(scan, end);
    expect(scan, end);
}

int sfx_gmsh_file_parse(struct sfx_gmsh_file *file, const char *bytes, size_t size)
{
    struct sfx_scan scan = {bytes, bytes, bytes + size};
    int version = read_format(&scan);
    while (sfx_scan_more(&scan))
        read_section(&scan, file, version);
    if (file->element_count == 0)
        sfx_scan_fail(&scan, "the file ends without elements: it is truncated or was not meshed");
    return scan.failed ? SFX_BAD_INPUT : SFX_OK;
}

void sfx_gmsh_file_release(struct sfx_gmsh_file *file)
{
    for (int n = 0; n < file->name_count; n++)
        free(file->names[n].name);
    free(file->names);
    free(file->nodes);
    free(file->elements);
    free(file->entities);
    free(file->links);
    free(file->references);
}
