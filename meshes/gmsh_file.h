/* What a Gmsh file lists, whatever its format. */
#ifndef SFX_MESHES_GMSH_FILE_H
#define SFX_MESHES_GMSH_FILE_H

#include "meshes/macromesh_draft.h"

struct sfx_gmsh_type {
    int dimension, nodes;
    const char *refused_shape; /* NULL for points, lines, quadrilaterals and hexahedra */
};

struct sfx_gmsh_node {
    long tag;
    double point[3];
};

struct sfx_gmsh_element {
    long tag;
    const struct sfx_gmsh_type *type;
    int group, entity; /* in MSH 4 it is the entity that has the group */
    int first;         /* of its nodes in `references` */
};

struct sfx_gmsh_entity {
    int dimension, tag, group;
};

/* A periodic entity: `pairs` of its own node and the master's, from `first` in `references`. */
struct sfx_gmsh_link {
    int dimension, entity, master, first, pairs;
    double map[16]; /* from the master, as a 4 x 4 matrix by rows; zeros if not given */
};

struct sfx_gmsh_file {
    struct sfx_gmsh_node *nodes;
    struct sfx_gmsh_element *elements;
    struct sfx_gmsh_entity *entities;
    struct sfx_gmsh_link *links;
    struct sfx_group_name *names;
    long *references; /* tags of nodes */
    int node_count, element_count, entity_count, link_count, name_count, reference_count;
};

/* Fills a zeroed `file`, which needs releasing even after a failure. bytes[size] is 0. */
int sfx_gmsh_file_parse(struct sfx_gmsh_file *file, const char *bytes, size_t size);
int sfx_gmsh_file_assemble(const struct sfx_gmsh_file *file, struct sfx_macromesh *mesh);
void sfx_gmsh_file_release(struct sfx_gmsh_file *file);

/* The file's nodes by their tags. */
struct sfx_gmsh_index {
    int *successors; /* of the indices of the tags below `dense_count` */
    long dense_count;
    struct sfx_tuple_table sparse;
};

/* Refuses a node that is repeated or not finite. The index needs releasing even then. */
int sfx_gmsh_index_make(struct sfx_gmsh_index *index, const struct sfx_gmsh_file *file);
/* -1 if there is no such node. The tag is not negative. */
int sfx_gmsh_index_find(const struct sfx_gmsh_index *index, long tag);
void sfx_gmsh_index_release(struct sfx_gmsh_index *index);

/* New pairs of node indices, by the link's map; NULL unless the file has the elements of both
 * entities and they match. */
int *sfx_gmsh_pair_by_place(const struct sfx_gmsh_file *file, const struct sfx_gmsh_index *nodes,
                            const struct sfx_gmsh_link *link, int *pair_count);

#endif
