#include "src/picture/canvas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct sfx_canvas sfx_canvas_create(int width, int height)
{
    size_t count = (size_t)width * (size_t)height;
    struct sfx_canvas canvas = {.width = width, .height = height, .clip = {0, 0, width, height}};
    canvas.pixels = sfx_resize(NULL, count, sizeof *canvas.pixels);
    canvas.coverage = sfx_alloc(count, sizeof *canvas.coverage);
    canvas.covered = sfx_resize(NULL, count, sizeof *canvas.covered);
    memset(canvas.pixels, UINT8_MAX, count * sizeof *canvas.pixels);
    return canvas;
}

void sfx_canvas_release(struct sfx_canvas *canvas)
{
    free(canvas->pixels);
    free(canvas->coverage);
    free(canvas->covered);
    *canvas = (struct sfx_canvas){0};
}

static void cover(struct sfx_canvas *canvas, int x, int y, double share)
{
    uint32_t pixel = (uint32_t)(y * canvas->width + x);
    uint8_t coverage = (uint8_t)(UINT8_MAX * SFX_MIN(share, 1));
    if (coverage <= canvas->coverage[pixel])
        return;
    if (canvas->coverage[pixel] == 0)
        canvas->covered[canvas->covered_count++] = pixel;
    canvas->coverage[pixel] = coverage;
}

/* The first pixel whose centre lies beyond `position`, kept within a span and its end. */
static int pixel_after(double position, int first, int count)
{
    double beyond = position + 0.5;
    return beyond > first ? (int)SFX_MIN(beyond, first + count) : first;
}

void sfx_canvas_line(struct sfx_canvas *canvas, struct sfx_point from, struct sfx_point to,
                     double width)
{
    struct sfx_box clip = canvas->clip;
    double reach = (width + 1) / 2;
    int left = pixel_after(SFX_MIN(from.x, to.x) - reach, clip.left, clip.width);
    int right = pixel_after(SFX_MAX(from.x, to.x) + reach, clip.left, clip.width);
    int top = pixel_after(SFX_MIN(from.y, to.y) - reach, clip.top, clip.height);
    int bottom = pixel_after(SFX_MAX(from.y, to.y) + reach, clip.top, clip.height);

    struct sfx_point span = {to.x - from.x, to.y - from.y};
    double length_squared = span.x * span.x + span.y * span.y;
    double inverse = length_squared > 0 ? 1 / length_squared : 0;
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            struct sfx_point offset = {x + 0.5 - from.x, y + 0.5 - from.y};
            double along = (offset.x * span.x + offset.y * span.y) * inverse;
            along = SFX_MIN(SFX_MAX(along, 0), 1);
            offset.x -= along * span.x;
            offset.y -= along * span.y;
            double distance_squared = offset.x * offset.x + offset.y * offset.y;
            if (distance_squared < reach * reach)
                cover(canvas, x, y, reach - sqrt(distance_squared));
        }
    }
}

void sfx_canvas_paint(struct sfx_canvas *canvas, struct sfx_colour colour, double opacity)
{
    for (size_t i = 0; i < canvas->covered_count; i++) {
        uint32_t pixel = canvas->covered[i];
        unsigned share = (unsigned)(opacity * canvas->coverage[pixel]);
        canvas->pixels[pixel] = sfx_colour_mix(canvas->pixels[pixel], colour, share);
        canvas->coverage[pixel] = 0;
    }
    canvas->covered_count = 0;
}
