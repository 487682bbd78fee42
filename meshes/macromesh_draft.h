/* A macrocell mesh under construction, for the box and the readers. In order: begin, add every
 * cell, connect, join the periodic pairs, tag the faces, name the groups, end. */
#ifndef SFX_MESHES_MACROMESH_DRAFT_H
#define SFX_MESHES_MACROMESH_DRAFT_H

#include "meshes/macromesh.h"
#include "meshes/tuple_table.h"

#define SFX_UNTAGGED "untagged" /* the name of group 0 */

/* Until the groups are named, a cell's region and a face's boundary are numbers, not indices.
 * Face f of cell c has the id 6 c + f. */
struct sfx_mesh_draft {
    struct sfx_macromesh *mesh;
    int vertex_count;
    int (*corners)[8];            /* each cell's vertices, in lexicographic order */
    struct sfx_tuple_table faces; /* from sorted vertices to the first id that has them */
    int *first_face, *next_face;  /* lists of ids by least vertex, ending in -1 */
    int *images;                  /* of each vertex under the periodic map in hand, or -1 */
};

struct sfx_draft_cell {
    long element;
    int region;
    int corners[8];
    /* Points with up to this many coordinates of 1/2 are given: 0 for corners, 1 with edges. */
    int given;
    double points[27][3];
};

struct sfx_group_name {
    int dimension, number;
    char *name;
};

void sfx_mesh_draft_begin(struct sfx_mesh_draft *draft, struct sfx_macromesh *mesh, int dimension,
                          int most_cells, int vertex_count);

/* Completes the cell's points and makes it right-handed; refuses it if flat or tangled. */
int sfx_mesh_draft_add(struct sfx_mesh_draft *draft, struct sfx_draft_cell *cell);

int sfx_mesh_draft_connect(struct sfx_mesh_draft *draft);

/* Joins the boundary faces on vertices pairs[2 i] to those on pairs[2 i + 1]. */
int sfx_mesh_draft_join(struct sfx_mesh_draft *draft, const int *pairs, int pair_count);

/* Puts the face with these 2 or 4 vertices in a group, if it is on the boundary. */
void sfx_mesh_draft_tag(struct sfx_mesh_draft *draft, const int *vertices, int number);

void sfx_mesh_draft_name(struct sfx_mesh_draft *draft, const struct sfx_group_name *names,
                         int name_count);

/* Releases the draft, and the mesh too unless `status`, which it returns, is SFX_OK. */
int sfx_mesh_draft_end(struct sfx_mesh_draft *draft, int status);

/* What is in several groups belongs to the lowest, whatever their order in a file. 0 is none. */
static inline int sfx_lowest_group(int a, int b)
{
    return a == 0 || (b != 0 && b < a) ? b : a;
}

#endif
