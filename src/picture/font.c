#include "src/picture/font.h"

#include <math.h>
#include <stdlib.h>

#include "src/picture/glyphs.h"

enum {
    LETTER_GAP = 7, /* in the units of the glyphs */
    CURVE_PIECES = 10,
    ARC_PIECES = 20,
};

struct pen {
    struct sfx_canvas *canvas;
    struct sfx_point origin; /* of the text, on the canvas */
    bool upward;
    double scale, width;
    int advance;         /* from the origin to the current glyph */
    struct sfx_point at; /* within that glyph */
    const char *path;    /* what is left of it */
};

static struct sfx_point on_canvas(const struct pen *pen, struct sfx_point point)
{
    double along = pen->scale * (pen->advance + point.x);
    double up = pen->scale * point.y;
    if (pen->upward)
        return (struct sfx_point){pen->origin.x - up, pen->origin.y - along};
    return (struct sfx_point){pen->origin.x + along, pen->origin.y - up};
}

static struct sfx_point read_pair(struct pen *pen)
{
    char *end;
    long x = strtol(pen->path, &end, 10);
    long y = strtol(end, &end, 10);
    pen->path = end;
    return (struct sfx_point){(double)x, (double)y};
}

static void line_to(struct pen *pen, struct sfx_point to)
{
    sfx_canvas_line(pen->canvas, on_canvas(pen, pen->at), on_canvas(pen, to), pen->width);
    pen->at = to;
}

static double bezier(double a, double b, double c, double d, double t)
{
    double s = 1 - t;
    return s * s * s * a + 3 * s * t * (s * b + t * c) + t * t * t * d;
}

static void stroke_curve(struct pen *pen)
{
    struct sfx_point a = pen->at;
    struct sfx_point b = read_pair(pen);
    struct sfx_point c = read_pair(pen);
    struct sfx_point d = read_pair(pen);
    for (int i = 1; i <= CURVE_PIECES; i++) {
        double t = (double)i / CURVE_PIECES;
        line_to(pen,
                (struct sfx_point){bezier(a.x, b.x, c.x, d.x, t), bezier(a.y, b.y, c.y, d.y, t)});
    }
}

static void stroke_arc(struct pen *pen)
{
    struct sfx_point centre = read_pair(pen);
    struct sfx_point radius = read_pair(pen);
    struct sfx_point degrees = read_pair(pen);
    for (int i = 0; i <= ARC_PIECES; i++) {
        double angle = (degrees.x + (degrees.y - degrees.x) * i / ARC_PIECES) * M_PI / 180;
        struct sfx_point to = {centre.x + radius.x * cos(angle), centre.y + radius.y * sin(angle)};
        if (i == 0)
            pen->at = to;
        else
            line_to(pen, to);
    }
}

static void stroke_glyph(struct pen *pen, const struct sfx_glyph *glyph)
{
    pen->path = glyph->path;
    while (*pen->path) {
        char command = *pen->path++;
        if (command == 'M')
            pen->at = read_pair(pen);
        else if (command == 'L')
            line_to(pen, read_pair(pen));
        else if (command == 'C')
            stroke_curve(pen);
        else if (command == 'O')
            stroke_arc(pen);
    }
    pen->advance += glyph->width + LETTER_GAP;
}

static bool continues_utf8(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

double sfx_text_width(const char *text, double size)
{
    int width = 0;
    for (; text && *text; text++)
        if (!continues_utf8(*text))
            width += sfx_glyph(*text)->width + LETTER_GAP;
    return width > 0 ? (width - LETTER_GAP) * size / SFX_GLYPH_HEIGHT : 0;
}

void sfx_text_stroke(struct sfx_canvas *canvas, const char *text, struct sfx_point at,
                     struct sfx_text_style style)
{
    /* A baseline through the centres of pixels keeps level strokes sharp. */
    double lead = style.anchor * sfx_text_width(text, style.size);
    struct sfx_point origin = {floor(style.upward ? at.x : at.x - lead) + 0.5,
                               floor(style.upward ? at.y + lead : at.y) + 0.5};
    struct pen pen = {.canvas = canvas,
                      .origin = origin,
                      .upward = style.upward,
                      .scale = style.size / SFX_GLYPH_HEIGHT,
                      .width = style.size * style.weight};
    for (; text && *text; text++)
        if (!continues_utf8(*text))
            stroke_glyph(&pen, sfx_glyph(*text));
}
