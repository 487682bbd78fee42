/* How a solver gets a prepared surface. Its format is the driver's business. */
#ifndef SFX_GRAPHS_SURFACE_READER_H
#define SFX_GRAPHS_SURFACE_READER_H

#include "meshes/terrain.h"

struct sfx_surface_reader {
    bool (*recognises)(const char *path);
    /* Sets the horizontal cells and size, the map, true heights and any roughness of a zeroed
     * terrain, which is to be released even on failure. */
    int (*read)(const char *path, struct sfx_terrain *surface);
};

/* Set by the driver before it configures a solver; NULL for none. */
extern const struct sfx_surface_reader *sfx_surface_reader;

#endif
