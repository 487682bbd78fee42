/* A partition of the macrocells into groups, each the data of one task. A group holds the nodes of
 * its macrocells in their global order. Groups with close numbers lie close together. */
#ifndef SFX_MESHES_GROUPS_H
#define SFX_MESHES_GROUPS_H

#include "meshes/graph.h"
#include "meshes/space.h"

struct sfx_groups {
    const struct sfx_space *space;
    int count;
    int *first;      /* by group, and one more: its place in `macrocells` */
    int *macrocells; /* rising within each group */
    int *nodes;      /* by group */
    int *group_of;   /* by macrocell */
    int *member;     /* by macrocell: its place among those of its group */
    int *offset;     /* by macrocell: of its first node in its group */
};

/* Makes `count` groups of about equal node counts, or one per macrocell if that is fewer. `upwind`
 * is NULL, or a graph of the macrocells: the groups then add no cycle to it, and cut one of its
 * own only where that is too large for a group. */
void sfx_groups_make(struct sfx_groups *groups, const struct sfx_space *space, int count,
                     const struct sfx_graph *upwind);
void sfx_groups_release(struct sfx_groups *groups);

// NOLINTBEGIN(bugprone-macro-parentheses): `cell` is declared here
#define FOR_EACH_MACROCELL(cell, groups, group)                                                    \
    for (int cell##_at = (groups)->first[group], cell;                                             \
         cell##_at < (groups)->first[(group) + 1] && (cell = (groups)->macrocells[cell##_at], 1);  \
         cell##_at++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
