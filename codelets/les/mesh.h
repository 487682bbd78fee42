/* The terrain-following mesh, as kernels see it.
 *
 * A point at level height s lies at z = h + J s, where h(x, y) is the ground above its lowest
 * point, H the top and J = 1 - h / H the column's stretch. Its level slopes by (1 - s / H) grad h.
 * Nothing three-dimensional is stored: metrics come from the height map and a table of levels.
 *
 * All arrays of a tile have one ghost cell along x and y, none along z, and the same pitch. A field
 * is `levels` consecutive planes. Face i, j or k is the one before cell i, j or k. */
#ifndef SFX_CODELETS_LES_MESH_H
#define SFX_CODELETS_LES_MESH_H

#include "codelets/grid/edges.h"
#include "codelets/real.h"

struct sfx_les_mesh {
    bool single;
    bool terrain;          /* else h = 0 */
    bool walls[SFX_SIDES]; /* which sides of this tile are boundaries that are not periodic */
    int levels;
    int cells[2]; /* global */
    double inverse_spacing[2];
    double top;
    struct sfx_tile tile; /* of an array of one field */
};

/* The table of levels has a row of these for each face, 0 to `levels`. */
enum sfx_les_level_item {
    SFX_LES_CENTRE,            /* s of the cell above the face */
    SFX_LES_INVERSE_THICKNESS, /* of that cell */
    SFX_LES_INVERSE_SPAN, /* between its neighbours, or itself at either end; 0 for one level */
    SFX_LES_CENTRE_DECAY, /* 1 - s / H at its centre */
    SFX_LES_FILTER,       /* the cube root of its volume on flat ground */
    SFX_LES_INVERSE_GAP,  /* between the centres below and above the face; 0 at either end */
    SFX_LES_FACE_DECAY,   /* 1 - s / H at the face */
    SFX_LES_GAP,          /* at either end, the thickness of the cell there */
    SFX_LES_LEVEL_ITEMS
};

/* The planes of the ground array. Beyond a wall it is mirrored, so faces on walls have no slope. */
enum sfx_les_ground_plane {
    SFX_LES_HEIGHT,
    SFX_LES_INVERSE_STRETCH,
    SFX_LES_FILTER_STRETCH, /* the cube root of J */
    SFX_LES_GROUND_PLANES
};

#endif
