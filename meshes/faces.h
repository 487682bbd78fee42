/* The nodes on the faces of macrocells, and how those of two neighbours meet.
 *
 * Along each of a face's two coordinates, a node's place counts through the nodes of one subcell
 * after another. Its number on the face is place[0] + place[1] * length[0]. */
#ifndef SFX_MESHES_FACES_H
#define SFX_MESHES_FACES_H

#include "meshes/space.h"

struct sfx_face {
    int macrocell, index;
    const struct sfx_resolution *resolution;
    int axes[2], subcells[2], nodes[2], length[2]; /* by coordinate; the nodes are a subcell's */
    int count;
};

struct sfx_face sfx_face_of(const struct sfx_space *space, int macrocell, int index);

/* On all of a macrocell's faces that have no neighbour. */
int sfx_boundary_nodes(const struct sfx_space *space, int macrocell);

/* A node of a macrocell: the subcell, and the node within that. */
struct sfx_site {
    int subcell, node;
};

struct sfx_site sfx_face_site(const struct sfx_face *face, int number);
/* The reverse, for a site on the face. */
int sfx_face_number(const struct sfx_face *face, struct sfx_site site);

/* The L2 projection, with the target's own quadrature, from the nodes along one coordinate to
 * others. It keeps constants and integrals, and does not raise the norm. */
struct sfx_projection {
    struct sfx_band {
        int first, count;
    } * bands; /* by target: its sources. NULL for the identity */
    int width;
    double *weights; /* `width` per target */
};

/* Two faces that meet. All coordinates and numbers, those of `there` too, are oriented as `here`.
 */
struct sfx_mortar {
    struct sfx_face here, there;
    int orientation;
    int their_length[2];
    bool conforming;
    struct sfx_projection inwards[2], outwards[2];
};

void sfx_mortar_open(struct sfx_mortar *mortar, const struct sfx_space *space, int macrocell,
                     int face);
void sfx_mortar_close(struct sfx_mortar *mortar);

/* The neighbour's own number for one of its nodes. */
int sfx_mortar_their_number(const struct sfx_mortar *mortar, int number);

/* Calls `visit` for each of the other side's nodes in the projection onto the node `number`, which
 * is here if `inwards`. */
void sfx_mortar_project(const struct sfx_mortar *mortar, bool inwards, int number,
                        void (*visit)(void *context, int source, double weight), void *context);

/* The edges that subcells of both sides have in common cut the faces into patches. */
int sfx_mortar_patch_count(const struct sfx_mortar *mortar);
int sfx_mortar_patch(const struct sfx_mortar *mortar, bool here, int number);

#endif
