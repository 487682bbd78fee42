/* Pictures of a plane of cells, and its streamlines. Serial; knows nothing of solvers. */
#ifndef SFX_PICTURE_PICTURE_H
#define SFX_PICTURE_PICTURE_H

#include <stdbool.h>
#include <stddef.h>

#include "meshes/image.h"

/* Arrays over a plane are row-major, with row 0 at the bottom. */
struct sfx_plane {
    int columns, rows;
    const double *x_edges; /* columns + 1, increasing, not always evenly */
    const double *y_edges; /* rows + 1 */
    /* Obstacles, or NULL: a mask of any resolution that is stretched over the whole plane. */
    const struct sfx_mask *solid;
};

struct sfx_streamlines {
    int count;
    size_t *ends;        /* line i holds the points from ends[i - 1], or 0, up to ends[i] */
    double (*points)[2]; /* in the direction of the flow */
    double *speeds;      /* at each point */
    /* Where they lie in space: in the plane z = position, or if upright in y = position. */
    bool upright;
    double position;
};

/* Evenly spaced streamlines of a cell-centred velocity, by RK4 with bilinear interpolation. They
 * stop at obstacles, at the plane's edges and where the flow is at rest. */
void sfx_streamlines_trace(const struct sfx_plane *plane, const double *u, const double *v,
                           struct sfx_streamlines *lines);
void sfx_streamlines_release(struct sfx_streamlines *lines);

/* As VTK PolyData (.vtp), with the point array `speed`. */
int sfx_streamlines_write(const struct sfx_streamlines *lines, const char *path);

struct sfx_picture {
    const struct sfx_plane *plane;
    const double *values; /* per cell; NaN where there is none */
    bool diverging;       /* a colour scale that is symmetric about zero */
    const char *title;
    const char *x_label, *y_label, *value_label;
    const struct sfx_streamlines *streamlines; /* or NULL */
};

/* The columns and rows of pixels that show a plane `aspect` times as wide as high. */
void sfx_picture_pixels(double aspect, int pixels[2]);

enum {
    SFX_SHADES = 255 /* odd, so that zero has the middle shade of a diverging scale */
};

/* For those who draw for themselves: the span that a picture's colour scale would have, and its
 * red, green and blue from the low end to the high one. */
void sfx_picture_range(const float *values, size_t count, bool diverging, double range[2]);
void sfx_picture_palette(bool diverging, uint8_t colours[SFX_SHADES][3]);

/* A PNG with a title, labelled axes and a colour scale. */
int sfx_picture_write(const struct sfx_picture *picture, const char *path);

#endif
