/* The colour scale: which values it spans, and their colours. */
#ifndef SFX_PICTURE_COLOUR_H
#define SFX_PICTURE_COLOUR_H

#include "src/picture/canvas.h"
#include "src/picture/view.h"

struct sfx_colour_scale {
    double low, high; /* finite, and low < high */
    struct sfx_colour shades[SFX_SHADES];
};

/* Spans the finite values outside obstacles, less outliers: at most half a percent at each end. */
void sfx_colour_scale_fit(struct sfx_colour_scale *scale, const struct sfx_view *view,
                          const double *values, bool diverging);

/* `share` is 0 at the low end and 1 at the high end; beyond them the end colours hold. */
static inline struct sfx_colour sfx_colour_shade(const struct sfx_colour_scale *scale, float share)
{
    int shade = (int)(share * SFX_SHADES);
    return scale->shades[SFX_MIN(SFX_MAX(shade, 0), SFX_SHADES - 1)];
}

#endif
