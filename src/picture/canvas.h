/* An RGB raster with anti-aliased lines. Coordinates are in pixels from the top left corner, so
 * the centres of pixels lie at halves. */
#ifndef SFX_PICTURE_CANVAS_H
#define SFX_PICTURE_CANVAS_H

#include <stddef.h>
#include <stdint.h>

struct sfx_colour {
    uint8_t red, green, blue;
};

struct sfx_point {
    double x, y;
};

struct sfx_box {
    int left, top, width, height;
};

struct sfx_canvas {
    int width, height;
    struct sfx_colour *pixels;
    struct sfx_box clip; /* of lines */
    /* Lines gather here until they are painted, so that their joints are not blended twice. */
    uint8_t *coverage;
    uint32_t *covered;
    size_t covered_count;
};

/* White, and clipped to its own edges. */
struct sfx_canvas sfx_canvas_create(int width, int height);
void sfx_canvas_release(struct sfx_canvas *canvas);

/* Adds a line with round ends to the shape that the next sfx_canvas_paint fills. */
void sfx_canvas_line(struct sfx_canvas *canvas, struct sfx_point from, struct sfx_point to,
                     double width);
void sfx_canvas_paint(struct sfx_canvas *canvas, struct sfx_colour colour, double opacity);

int sfx_canvas_write_png(const struct sfx_canvas *canvas, const char *path);

static inline struct sfx_colour *sfx_canvas_at(const struct sfx_canvas *canvas, int x, int y)
{
    return &canvas->pixels[(size_t)y * (size_t)canvas->width + (size_t)x];
}

/* `share` of the second colour, out of 255. */
static inline struct sfx_colour sfx_colour_mix(struct sfx_colour a, struct sfx_colour b,
                                               unsigned share)
{
    unsigned rest = UINT8_MAX - share;
    return (struct sfx_colour){(uint8_t)((a.red * rest + b.red * share + 127) / UINT8_MAX),
                               (uint8_t)((a.green * rest + b.green * share + 127) / UINT8_MAX),
                               (uint8_t)((a.blue * rest + b.blue * share + 127) / UINT8_MAX)};
}

#endif
