/* The faces at which a group meets each other group, and the boundary. The values on one side of a
 * border stand in a row: by macrocell, then face, then number on the face. Both groups can work
 * that order out alone. */
#ifndef SFX_MESHES_BORDERS_H
#define SFX_MESHES_BORDERS_H

#include "meshes/faces.h"
#include "meshes/groups.h"

struct sfx_border_face {
    int macrocell, index;
    int first; /* of its values in the row */
};

struct sfx_border_side {
    struct sfx_border_face *faces;
    int face_count, count;
    int first; /* where the rows of all the group's borders follow each other */
};

struct sfx_border {
    int group; /* -1 for the boundary, whose other side is a copy of this one */
    struct sfx_border_side own, other;
};

struct sfx_borders {
    struct sfx_border *items; /* the boundary, then by rising group */
    int count;
    int own_values, other_values;
    struct sfx_border_face *storage;
};

void sfx_borders_find(struct sfx_borders *borders, const struct sfx_groups *groups, int group);
void sfx_borders_release(struct sfx_borders *borders);

/* The index of the border with that group. */
int sfx_border_with(const struct sfx_borders *borders, int group);

/* Where the values of a face start, in the rows of all borders. */
int sfx_border_place(const struct sfx_border_side *side, int macrocell, int face);

#endif
