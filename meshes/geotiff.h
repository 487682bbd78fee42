/* Writing a map as a GeoTIFF. It needs only libtiff, so every build can. */
#ifndef SFX_MESHES_GEOTIFF_H
#define SFX_MESHES_GEOTIFF_H

#include "meshes/terrain.h"

/* One band of floats. `values` has cells[1] rows of cells[0] columns, the row at y = 0 first, and
 * NaN where it has no data. A cell measures spacing[0] by spacing[1]. For one rank to call. */
int sfx_geotiff_write(const char *path, const struct sfx_georeference *map, const int cells[2],
                      const double spacing[2], const double *values);

#endif
