/* Lays out a picture and draws what surrounds the plane. Lengths are in pixels. */
#include <math.h>

#include "src/picture/font.h"
#include "src/picture/layers.h"
#include "src/picture/ticks.h"

enum {
    MARGIN = 26,
    TITLE_SIZE = 18,
    TITLE_GAP = 24,
    LABEL_SIZE = 14,
    LABEL_GAP = 18,
    NUMBER_SIZE = 12,
    NUMBER_GAP = 7,
    TICK_LENGTH = 6,
    BAR_WIDTH = 20,
    BAR_GAP = 28,
    X_TICK_SPACING = 120,
    Y_TICK_SPACING = 90,
    WIDEST_TITLE = 1200,
};

static const struct sfx_colour ink = {38, 40, 46};
static const struct sfx_colour white = {255, 255, 255};
static const double text_weight = 0.11;
static const double title_weight = 0.125;

struct layout {
    int width, height;
    struct sfx_box area, bar;
    struct sfx_ticks x_ticks, y_ticks, bar_ticks;
    int x_label, y_label, bar_label; /* baselines */
};

static int widest_number(const struct sfx_ticks *ticks)
{
    double widest = 0;
    for (int i = 0; i < ticks->count; i++)
        widest = fmax(widest, sfx_text_width(ticks->items[i].label, NUMBER_SIZE));
    return (int)ceil(widest);
}

static struct sfx_ticks vertical_ticks(double low, double high, int length)
{
    return sfx_ticks_choose(low, high, fmax((double)length / Y_TICK_SPACING, 4));
}

/* Fewer than usual if their numbers would touch. */
static struct sfx_ticks horizontal_ticks(const struct sfx_view_axis *axis)
{
    double intervals = fmax((double)axis->pixels / X_TICK_SPACING, 4);
    for (;;) {
        struct sfx_ticks ticks = sfx_ticks_choose(axis->low, axis->high, intervals);
        double spacing = (ticks.items[1].share - ticks.items[0].share) * axis->pixels;
        if (ticks.count < 2 || spacing >= widest_number(&ticks) + NUMBER_SIZE)
            return ticks;
        intervals *= 0.8;
    }
}

static void lay_out(struct layout *layout, const char *title, const struct sfx_view *view,
                    const struct sfx_colour_scale *scale)
{
    layout->x_ticks = horizontal_ticks(&view->x);
    layout->y_ticks = vertical_ticks(view->y.low, view->y.high, view->y.pixels);
    layout->bar_ticks = vertical_ticks(scale->low, scale->high, view->y.pixels);

    int beside_numbers = TICK_LENGTH + NUMBER_GAP + LABEL_GAP + LABEL_SIZE;
    int left = MARGIN + beside_numbers + widest_number(&layout->y_ticks);
    int right = BAR_GAP + BAR_WIDTH + widest_number(&layout->bar_ticks) + beside_numbers + MARGIN;
    int needed = left + view->x.pixels + right;
    int title_width = (int)fmin(ceil(sfx_text_width(title, TITLE_SIZE)), WIDEST_TITLE);
    layout->width = SFX_MAX(needed, title_width + 2 * MARGIN);
    int indent = (layout->width - needed) / 2;

    struct sfx_box area = {indent + left, MARGIN + TITLE_SIZE + TITLE_GAP, view->x.pixels,
                           view->y.pixels};
    layout->area = area;
    layout->bar =
        (struct sfx_box){area.left + area.width + BAR_GAP, area.top, BAR_WIDTH, area.height};
    layout->y_label = indent + MARGIN + LABEL_SIZE;
    layout->bar_label = indent + needed - MARGIN;
    layout->x_label = area.top + area.height + NUMBER_SIZE + beside_numbers;
    layout->height = layout->x_label + MARGIN;
}

/* One pixel wide, and sharp. */
static void stroke_rule(struct sfx_canvas *canvas, int x0, int y0, int x1, int y1)
{
    sfx_canvas_line(canvas, (struct sfx_point){x0 + 0.5, y0 + 0.5},
                    (struct sfx_point){x1 + 0.5, y1 + 0.5}, 1);
}

static void stroke_frame(struct sfx_canvas *canvas, struct sfx_box box)
{
    int left = box.left - 1;
    int top = box.top - 1;
    int right = box.left + box.width;
    int bottom = box.top + box.height;
    stroke_rule(canvas, left, top, right, top);
    stroke_rule(canvas, left, bottom, right, bottom);
    stroke_rule(canvas, left, top, left, bottom);
    stroke_rule(canvas, right, top, right, bottom);
}

/* The ends of an axis fall on its frame, one pixel outside the box. */
static int tick_offset(const struct sfx_tick *tick, int length)
{
    return (int)lround(tick->share * (length + 1));
}

static void stroke_ticks_below(struct sfx_canvas *canvas, struct sfx_box box,
                               const struct sfx_ticks *ticks)
{
    struct sfx_text_style style = {.size = NUMBER_SIZE, .weight = text_weight, .anchor = 0.5};
    int y = box.top + box.height;
    for (int i = 0; i < ticks->count; i++) {
        int x = box.left - 1 + tick_offset(&ticks->items[i], box.width);
        stroke_rule(canvas, x, y, x, y + TICK_LENGTH);
        struct sfx_point at = {x + 0.5, y + TICK_LENGTH + NUMBER_GAP + NUMBER_SIZE};
        sfx_text_stroke(canvas, ticks->items[i].label, at, style);
    }
}

static void stroke_ticks_beside(struct sfx_canvas *canvas, struct sfx_box box,
                                const struct sfx_ticks *ticks, bool on_left)
{
    struct sfx_text_style style = {.size = NUMBER_SIZE, .weight = text_weight, .anchor = on_left};
    int x = on_left ? box.left - 1 : box.left + box.width;
    int outward = on_left ? -1 : 1;
    for (int i = 0; i < ticks->count; i++) {
        int y = box.top + box.height - tick_offset(&ticks->items[i], box.height);
        stroke_rule(canvas, x, y, x + outward * TICK_LENGTH, y);
        struct sfx_point at = {x + outward * (TICK_LENGTH + NUMBER_GAP), y + NUMBER_SIZE / 2.0};
        sfx_text_stroke(canvas, ticks->items[i].label, at, style);
    }
}

/* Centres a text on `at` as far as the canvas allows, and shrinks one that is too long for it. */
static void stroke_caption(struct sfx_canvas *canvas, const char *text, struct sfx_point at,
                           struct sfx_text_style style)
{
    double room = (style.upward ? canvas->height : canvas->width) - MARGIN;
    double length = sfx_text_width(text, style.size);
    if (length > room) {
        style.size *= room / length;
        length = room;
    }
    double *centre = style.upward ? &at.y : &at.x;
    double inset = (MARGIN + length) / 2;
    *centre = fmin(fmax(*centre, inset), room + MARGIN - inset);
    style.anchor = 0.5;
    sfx_text_stroke(canvas, text, at, style);
}

static void stroke_captions(struct sfx_canvas *canvas, const struct layout *layout,
                            const struct sfx_picture *picture)
{
    struct sfx_text_style title = {.size = TITLE_SIZE, .weight = title_weight};
    struct sfx_text_style level = {.size = LABEL_SIZE, .weight = text_weight};
    struct sfx_text_style upward = {.size = LABEL_SIZE, .weight = text_weight, .upward = true};
    double x = layout->area.left + layout->area.width / 2.0;
    double y = layout->area.top + layout->area.height / 2.0;
    stroke_caption(canvas, picture->title, (struct sfx_point){x, MARGIN + TITLE_SIZE}, title);
    stroke_caption(canvas, picture->x_label, (struct sfx_point){x, layout->x_label}, level);
    stroke_caption(canvas, picture->y_label, (struct sfx_point){layout->y_label, y}, upward);
    stroke_caption(canvas, picture->value_label, (struct sfx_point){layout->bar_label, y}, upward);
}

static void draw_bar(struct sfx_canvas *canvas, struct sfx_box bar,
                     const struct sfx_colour_scale *scale)
{
    for (int y = 0; y < bar.height; y++) {
        struct sfx_colour shade = sfx_colour_shade(scale, (float)(1 - (y + 0.5) / bar.height));
        for (int x = 0; x < bar.width; x++)
            *sfx_canvas_at(canvas, bar.left + x, bar.top + y) = shade;
    }
}

static void draw_surround(struct sfx_canvas *canvas, const struct layout *layout,
                          const struct sfx_picture *picture, const struct sfx_colour_scale *scale)
{
    draw_bar(canvas, layout->bar, scale);
    stroke_frame(canvas, layout->area);
    stroke_frame(canvas, layout->bar);
    stroke_ticks_below(canvas, layout->area, &layout->x_ticks);
    stroke_ticks_beside(canvas, layout->area, &layout->y_ticks, true);
    stroke_ticks_beside(canvas, layout->bar, &layout->bar_ticks, false);
    stroke_captions(canvas, layout, picture);
    sfx_canvas_paint(canvas, ink, 1);
}

static void draw_plane(struct sfx_canvas *canvas, struct sfx_box area, const struct sfx_view *view,
                       const struct sfx_picture *picture, const struct sfx_colour_scale *scale)
{
    sfx_draw_field(canvas, area, view, picture->values, scale);
    if (picture->streamlines) {
        sfx_stroke_streamlines(canvas, area, view, picture->streamlines);
        /* White lines would vanish in the white middle of a diverging scale. */
        if (picture->diverging)
            sfx_canvas_paint(canvas, ink, 0.5);
        else
            sfx_canvas_paint(canvas, white, 0.75);
    }
    if (picture->plane->solid)
        sfx_draw_obstacles(canvas, area, view);
}

int sfx_picture_write(const struct sfx_picture *picture, const char *path)
{
    struct sfx_view view = sfx_view_create(picture->plane);
    struct sfx_colour_scale scale;
    sfx_colour_scale_fit(&scale, &view, picture->values, picture->diverging);
    struct layout layout;
    lay_out(&layout, picture->title, &view, &scale);

    struct sfx_canvas canvas = sfx_canvas_create(layout.width, layout.height);
    draw_plane(&canvas, layout.area, &view, picture, &scale);
    draw_surround(&canvas, &layout, picture, &scale);
    int status = sfx_canvas_write_png(&canvas, path);
    sfx_canvas_release(&canvas);
    sfx_view_release(&view);
    return status;
}
