/* Finds where the centres of a plane of pixels lie in a macrocell mesh. */
#ifndef SFX_OUTPUT_NODES_RASTER_H
#define SFX_OUTPUT_NODES_RASTER_H

#include <limits.h>

#include "meshes/macromesh.h"

enum {
    SFX_NO_MACROCELL = INT_MAX
};

struct sfx_raster {
    int axes[3];      /* of space: along the rows, up the columns, and through the plane */
    int pixels[2];    /* columns and rows */
    double origin[3]; /* the plane's lower left corner, along those axes */
    double step[2];   /* from pixel to pixel */
    /* By pixel, row after row. */
    int *macrocells; /* at first SFX_NO_MACROCELL */
    double (*references)[3];
};

/* Gives the macrocell the pixels that lie in it, except those that one with a lower number has. So
 * the order of the calls does not matter. */
void sfx_raster_add(struct sfx_raster *raster, const struct sfx_macromesh *mesh, int macrocell);

#endif
