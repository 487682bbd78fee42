/* The part of a raster that lies under a domain, and its values on the domain's columns. */
#ifndef SFX_MESHES_RASTER_H
#define SFX_MESHES_RASTER_H

#include <stddef.h>

#include "meshes/terrain.h"

enum {
    /* Between nodes this close, a projection is linear to a centimetre in a domain of 100 km. */
    SFX_RASTER_SPANS = 128,
    SFX_RASTER_NODES = SFX_RASTER_SPANS + 1
};

struct sfx_raster {
    int cells[2];
    float *values; /* row after row; NaN where missing */
    /* The column and the row, counted from the raster's corner, under each node of an even lattice
     * over the domain. */
    double (*nodes)[SFX_RASTER_NODES][2];
    bool zeros_were_missing; /* though the file does not say so */
};

/* What a case says of a raster. */
struct sfx_raster_request {
    const char *path;
    const char *crs;          /* in place of the file's; or NULL */
    const char *fallback_crs; /* for a file that has none; or NULL */
    const char *map_crs;  /* to reproject to; NULL for the raster's own if that is in true metres */
    const double *centre; /* in the raster's own coordinates; NULL for its middle */
    double missing;       /* a value that marks missing cells; NaN for none but the file's own */
    bool extend;          /* the domain may reach beyond the raster */
    bool placed;          /* the terrain has its place already, from another raster */
};

/* The version of GDAL that this build reads rasters with, or NULL. */
const char *sfx_raster_gdal_version(void);

/* Unless `placed`, sets the terrain's origin and coordinate system for the angle that it has, and
 * its horizontal size if that is 0. The raster is to be released even on failure. */
int sfx_raster_read(const struct sfx_raster_request *request, struct sfx_terrain *terrain,
                    struct sfx_raster *raster);

/* Makes a raster that covers the domain exactly, from rows that start at y = 0. */
void sfx_raster_cover(struct sfx_raster *raster, const int cells[2], const double *values);

static inline size_t sfx_raster_count(const struct sfx_raster *raster)
{
    return (size_t)raster->cells[0] * raster->cells[1];
}

/* Fills missing cells smoothly from those around them, unless all are missing. Returns how many
 * there were. */
size_t sfx_raster_fill(struct sfx_raster *raster);

/* A new array with each column's mean, or where the raster is coarser its interpolated value. */
double *sfx_raster_resample(const struct sfx_raster *raster, const int cells[2]);

void sfx_raster_release(struct sfx_raster *raster);

#endif
