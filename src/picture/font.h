/* A stroke font for printable ASCII, built in because compute nodes seldom have font files. */
#ifndef SFX_PICTURE_FONT_H
#define SFX_PICTURE_FONT_H

#include <stdbool.h>

#include "src/picture/canvas.h"

struct sfx_text_style {
    double size;   /* height of a capital, in pixels */
    double weight; /* width of a stroke, as a share of the size */
    double anchor; /* where the given point lies: 0 at the start of the text, 1 at its end */
    bool upward;   /* turned a quarter, to be read from the right */
};

/* A NULL text is empty; a character beyond ASCII shows as a question mark. */
double sfx_text_width(const char *text, double size);

/* Adds strokes for sfx_canvas_paint to fill. `at` is on the baseline. */
void sfx_text_stroke(struct sfx_canvas *canvas, const char *text, struct sfx_point at,
                     struct sfx_text_style style);

#endif
