/* An open raster file and the way from a map to its cells. For use within sfx_gdal_run. */
#ifndef SFX_MESHES_RASTER_SOURCE_H
#define SFX_MESHES_RASTER_SOURCE_H

#include "meshes/gdal.h"
#include "meshes/raster.h"

struct sfx_raster_source {
    const struct sfx_raster_request *request;
    GDALDatasetH dataset;
    int cells[2];
    double from_cells[6], to_cells[6];     /* affine, to and from its own coordinates */
    OGRSpatialReferenceH crs;              /* NULL if unknown */
    OGRCoordinateTransformationH from_map; /* NULL if the map's coordinates are its own */
};

/* Finds the raster's coordinate system, and places the domain on it as sfx_raster_read says. */
int sfx_raster_place(struct sfx_raster_source *source, struct sfx_terrain *terrain);

/* The column and the row under a point of the map; not finite if the projection has none. */
void sfx_raster_locate(const struct sfx_raster_source *source, const double east_north[2],
                       double place[2]);

#endif
