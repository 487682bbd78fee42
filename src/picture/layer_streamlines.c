#include <math.h>

#include "src/picture/layers.h"

/* In pixels. */
static const double line_width = 1;
static const double arrow_length = 6.5;
static const double arrow_half_width = 2.3;
static const double arrow_spacing = 300;
static const double shortest_with_arrow = 40;

struct placement {
    struct sfx_box area;
    const struct sfx_view *view;
};

static struct sfx_point on_canvas(struct placement placement, const double point[2])
{
    const struct sfx_view *view = placement.view;
    return (struct sfx_point){placement.area.left + (point[0] - view->x.low) * view->x.scale,
                              placement.area.top + (view->y.high - point[1]) * view->y.scale};
}

static double distance(struct sfx_point a, struct sfx_point b)
{
    return sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

/* A fan of lines from the tip fills the head. */
static void stroke_arrowhead(struct sfx_canvas *canvas, struct sfx_point from, struct sfx_point tip)
{
    double length = distance(from, tip);
    struct sfx_point ahead = {(tip.x - from.x) / length, (tip.y - from.y) / length};
    for (int ray = -3; ray <= 3; ray++) {
        double aside = arrow_half_width * ray / 3;
        struct sfx_point base = {tip.x - arrow_length * ahead.x - aside * ahead.y,
                                 tip.y - arrow_length * ahead.y + aside * ahead.x};
        sfx_canvas_line(canvas, tip, base, line_width);
    }
}

/* `phase`, from 0 to 1, places the arrowheads within their even shares of the line. */
static void stroke_line(struct sfx_canvas *canvas, struct placement placement, double (*points)[2],
                        size_t count, double phase)
{
    double length = 0;
    for (size_t i = 1; i < count; i++)
        length += distance(on_canvas(placement, points[i - 1]), on_canvas(placement, points[i]));
    double spacing = length / ceil(length / arrow_spacing);
    double to_arrow = length < shortest_with_arrow ? INFINITY : spacing * (0.25 + 0.6 * phase);

    for (size_t i = 1; i < count; i++) {
        struct sfx_point from = on_canvas(placement, points[i - 1]);
        struct sfx_point to = on_canvas(placement, points[i]);
        sfx_canvas_line(canvas, from, to, line_width);
        to_arrow -= distance(from, to);
        if (to_arrow < 0) {
            stroke_arrowhead(canvas, from, to);
            to_arrow += spacing;
        }
    }
}

void sfx_stroke_streamlines(struct sfx_canvas *canvas, struct sfx_box area,
                            const struct sfx_view *view, const struct sfx_streamlines *lines)
{
    /* Multiples of the golden ratio keep the arrowheads of neighbours from lining up. */
    const double golden = 0.6180339887498949;
    struct sfx_box clip = canvas->clip;
    canvas->clip = area;
    size_t begin = 0;
    for (int line = 0; line < lines->count; line++) {
        stroke_line(canvas, (struct placement){area, view}, lines->points + begin,
                    lines->ends[line] - begin, fmod(line * golden, 1));
        begin = lines->ends[line];
    }
    canvas->clip = clip;
}
