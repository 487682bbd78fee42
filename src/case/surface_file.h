/* The prepared surface: a terrain's columns and their place on the map, as NetCDF that needs no
 * GDAL. Each call is one rank's own. */
#ifndef SFX_CASE_SURFACE_FILE_H
#define SFX_CASE_SURFACE_FILE_H

#include "graphs/surface_reader.h"

#define SFX_SURFACE_NAME "surface.nc"

int sfx_surface_write(const char *path, const struct sfx_terrain *terrain);

/* Reads NetCDF that Starflux wrote: a run's fields.nc holds a surface too. */
extern const struct sfx_surface_reader sfx_netcdf_surface_reader;

#endif
