/* The ground from a raster or a prepared surface. */
#ifndef SFX_GRAPHS_LES_TERRAIN_FILE_H
#define SFX_GRAPHS_LES_TERRAIN_FILE_H

#include "base/settings.h"
#include "meshes/terrain.h"

#define SFX_LES_TERRAIN_FILE "mesh.terrain.file"

/* Sets the ground and the map of a terrain that has its cells, and its horizontal size if that is
 * 0. Without a file, it only refuses the keys that need one. */
int sfx_les_read_terrain_file(const struct sfx_settings *settings, struct sfx_terrain *terrain);

#endif
