/* From a case to the mesh and nodes of a solver on macrocells. */
#ifndef SFX_GRAPHS_DG_CONFIGURE_H
#define SFX_GRAPHS_DG_CONFIGURE_H

#include <stdint.h>

#include "base/settings.h"
#include "meshes/space.h"

enum {
    SFX_DG_PERIODIC = 0, /* the first choice of `boundaries.*.type` in every such solver */
    SFX_DG_MOST_SUBCELLS = 1 << 16,
    SFX_DG_POSITION = SFX_USES_X | SFX_USES_Y | SFX_USES_Z
};

/* Rows for a solver's key table, to be followed by a comma. */
/* clang-format off */
#define SFX_DG_MESH_KEYS                                                                           \
    {"mesh.file", SFX_KEY_FILE, .excludes = "mesh.box", .flags = SFX_KEY_FIXES_SIZE,               \
     .help = "A Gmsh file of quadrilaterals or hexahedra, which are the macrocells."},             \
    {"mesh.box.macrocells", SFX_KEY_INTEGER, .length = 3, .min_length = 2, .min = 1,               \
     .max = SFX_MAX_MACROCELLS, .flags = SFX_KEY_REQUIRED | SFX_KEY_GROWS,                         \
     .help = "Along x, y and, in 3D, z. Not needed with `mesh.file`."},                            \
    {"mesh.box.origin", SFX_KEY_NUMBER, .length = 3, .min_length = 1, .fallback = "0",             \
     .flags = SFX_KEY_ORIGIN, .help = "The lowest corner."},                                       \
    {"mesh.box.size", SFX_KEY_NUMBER, .length = 3, .min_length = 1, .fallback = "1",               \
     .flags = SFX_KEY_ABOVE_MIN | SFX_KEY_GROWS, .help = "Along every axis, or along each."},      \
    {"mesh.box.map", SFX_KEY_FIELD, .length = 3, .min_length = 2, .variables = SFX_DG_POSITION,    \
     .flags = SFX_KEY_FIXES_SIZE, .help = "Where the box's point `x`, `y`, `z` goes."},            \
    {"mesh.box.region", SFX_KEY_FIELD, .variables = SFX_DG_POSITION, .flags = SFX_KEY_FIXES_SIZE,  \
     .help = "At a macrocell's centre before the map, the number of its region."},                 \
    {"mesh.subcells", SFX_KEY_INTEGER, .length = 3, .min_length = 1, .fallback = "1", .min = 1,    \
     .max = SFX_DG_MOST_SUBCELLS, .help = "Along every axis of a macrocell, or along each."},      \
    {"mesh.degree", SFX_KEY_INTEGER, .length = 3, .min_length = 1, .fallback = "2", .min = 1,      \
     .max = SFX_MOST_DEGREE, .help = "Of the polynomials in a subcell, likewise."},                \
    {"mesh.regions.*.subcells", SFX_KEY_INTEGER, .length = 3, .min_length = 1, .min = 1,           \
     .max = SFX_DG_MOST_SUBCELLS, .help = "In one region; by default `mesh.subcells`."},           \
    {"mesh.regions.*.degree", SFX_KEY_INTEGER, .length = 3, .min_length = 1, .min = 1,             \
     .max = SFX_MOST_DEGREE, .help = "In one region; by default `mesh.degree`."}
/* clang-format on */

/* Builds the numbered space, and checks the names under `boundaries` and `mesh.regions` against it.
 * No boundary that remains is periodic. After a failure the space is empty. */
int sfx_dg_read_space(const struct sfx_settings *settings, struct sfx_space *space);

/* For a solver with vectors or fixed velocities, which cross a periodic pair unturned. */
int sfx_dg_check_unturned(const struct sfx_settings *settings, const struct sfx_space *space);

/* The path of `key` under the entry that governs an index of mesh.boundaries. */
struct sfx_path sfx_dg_boundary_path(const struct sfx_settings *settings,
                                     const struct sfx_space *space, int boundary, const char *key);

/* The same for an index of mesh.regions, in a section such as "physics.materials". */
struct sfx_path sfx_dg_region_path(const struct sfx_settings *settings,
                                   const struct sfx_space *space, const char *section, int region,
                                   const char *key);
/* Refuses an entry of such a section that names no region. */
int sfx_dg_check_regions(const struct sfx_settings *settings, const struct sfx_space *space,
                         const char *section);

/* A checksum of a mesh from a file, by which a restart tells another; 0 for a box. */
uint64_t sfx_dg_mesh_hash(const struct sfx_space *space);

#endif
