/* A raster with north up that covers a terrain. It has the terrain's own columns unless that is
 * turned, and else square cells of about their size. */
#ifndef SFX_OUTPUT_SITE_SHEET_H
#define SFX_OUTPUT_SITE_SHEET_H

#include "meshes/terrain.h"

struct sfx_sheet {
    const struct sfx_terrain *terrain;
    struct sfx_georeference map; /* borrows the terrain's text */
    int cells[2];
    double spacing[2];
};

struct sfx_sheet sfx_sheet_over(const struct sfx_terrain *terrain);

/* East or north of the edges between its cells, or of their centres. The caller frees them. */
double *sfx_sheet_edges(const struct sfx_sheet *sheet, int axis);
double *sfx_sheet_centres(const struct sfx_sheet *sheet, int axis);

/* From `layers` planes of a value per column to as many of the sheet, the southern row first, with
 * NaN outside the terrain. The caller frees them. */
double *sfx_sheet_sample(const struct sfx_sheet *sheet, const double *columns, int layers);

#endif
