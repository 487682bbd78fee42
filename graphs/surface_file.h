/* The prepared surface: a terrain's columns and their place on the map, as NetCDF that needs no
 * GDAL. Each call is one rank's own. */
#ifndef SFX_GRAPHS_SURFACE_FILE_H
#define SFX_GRAPHS_SURFACE_FILE_H

#include "meshes/terrain.h"

#define SFX_SURFACE_NAME "surface.nc"

int sfx_surface_write(const char *path, const struct sfx_terrain *terrain);

/* Whether it is NetCDF that Starflux wrote. A run's fields.nc holds a surface too. */
bool sfx_is_surface_file(const char *path);

/* Sets the horizontal cells and size, the map, true heights and any roughness of a zeroed terrain,
 * which is to be released even on failure. */
int sfx_surface_read(const char *path, struct sfx_terrain *surface);

#endif
