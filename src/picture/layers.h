/* What lies inside the axes, from the bottom layer up. `area` has the size of the view. */
#ifndef SFX_PICTURE_LAYERS_H
#define SFX_PICTURE_LAYERS_H

#include "src/picture/canvas.h"
#include "src/picture/colour.h"
#include "src/picture/view.h"

void sfx_draw_field(struct sfx_canvas *canvas, struct sfx_box area, const struct sfx_view *view,
                    const double *values, const struct sfx_colour_scale *scale);

/* Adds lines and arrowheads for sfx_canvas_paint to fill. */
void sfx_stroke_streamlines(struct sfx_canvas *canvas, struct sfx_box area,
                            const struct sfx_view *view, const struct sfx_streamlines *lines);

void sfx_draw_obstacles(struct sfx_canvas *canvas, struct sfx_box area,
                        const struct sfx_view *view);

/* Row `y` of the view, which counts from the bottom. */
static inline struct sfx_colour *sfx_area_row(const struct sfx_canvas *canvas, struct sfx_box area,
                                              int y)
{
    return sfx_canvas_at(canvas, area.left, area.top + area.height - 1 - y);
}

#endif
