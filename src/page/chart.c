#include "src/page/chart.h"

#include <math.h>
#include <string.h>

#include "src/picture/ticks.h"

/* In pixels. */
enum {
    PLOT_WIDTH = 412,
    PLOT_HEIGHT = 270,
    LEFT = 100,
    RIGHT = 28,
    TOP = 30,
    BOTTOM = 50,
    BAR_PITCH = 22,
    LETTER_WIDTH = 8,
    CAP = 4,
};

enum {
    MOST_MARKS = 40
};

/* Stops of the pictures' viridis scale that stand out on white and from each other. */
static const char *const colours[] = {"#355f8d", "#22a884", "#440154", "#7ad151", "#2a788e"};
static const char guide_colour[] = "#8a91a0";

struct axis {
    struct sfx_axis_style style;
    double low, high;  /* of the values, or of their logarithms */
    double start, end; /* where those lie, in pixels */
};

static double scaled(const struct axis *axis, double value)
{
    return axis->style.doubling ? log2(value) : value;
}

static struct axis empty_axis(struct sfx_axis_style style, double start, double end)
{
    bool zero = style.from_zero && !style.doubling;
    return (struct axis){style, zero ? 0 : INFINITY, zero ? 0 : -INFINITY, start, end};
}

static void include(struct axis *axis, double value)
{
    if (!isfinite(scaled(axis, value)))
        return;
    axis->low = fmin(axis->low, scaled(axis, value));
    axis->high = fmax(axis->high, scaled(axis, value));
}

static void include_sample(struct axis *axis, const struct sfx_sample *sample)
{
    include(axis, sample->y);
    if (sample->low < sample->high) {
        include(axis, sample->low);
        include(axis, sample->high);
    }
}

static void add_margins(struct axis *axis)
{
    if (axis->low > axis->high)
        axis->low = axis->high = 0;
    double margin = 0.05 * (axis->high - axis->low);
    if (margin == 0)
        margin = fmax(0.5, 0.05 * fabs(axis->high));
    if (axis->low != 0 || !axis->style.from_zero)
        axis->low -= margin;
    axis->high += margin;
}

static double at_share(const struct axis *axis, double share)
{
    return axis->start + share * (axis->end - axis->start);
}

static double place(const struct axis *axis, double value)
{
    return at_share(axis, (scaled(axis, value) - axis->low) / (axis->high - axis->low));
}

static struct sfx_ticks choose_ticks(const struct axis *axis)
{
    const double intervals = 6;
    if (!axis->style.doubling)
        return sfx_ticks_choose(axis->low, axis->high, intervals);
    double span = axis->high - axis->low;
    struct sfx_ticks ticks = sfx_ticks_choose(axis->low, axis->high, fmin(intervals, span));
    for (int i = 0; i < ticks.count; i++) {
        struct sfx_tick *tick = &ticks.items[i];
        snprintf(tick->label, sizeof tick->label, "%g", exp2(axis->low + tick->share * span));
    }
    return ticks;
}

static void draw_text(struct sfx_page *page, double x, double y, const char *anchor,
                      const char *text)
{
    fprintf(page->stream, "<text x=\"%.1f\" y=\"%.1f\" dy=\".35em\" text-anchor=\"%s\">", x, y,
            anchor);
    sfx_page_text(page, text);
    fputs("</text>\n", page->stream);
}

static void begin_chart(struct sfx_page *page, double width, double height, const char *label)
{
    fprintf(page->stream,
            "<svg width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" role=\"img\">\n", width,
            height, width, height);
    sfx_page_element(page, "title", label);
}

static void draw_x_axis(struct sfx_page *page, const struct axis *axis, double top, double bottom)
{
    struct sfx_ticks ticks = choose_ticks(axis);
    for (int i = 0; i < ticks.count; i++) {
        double x = at_share(axis, ticks.items[i].share);
        fprintf(page->stream, "<path class=\"grid\" d=\"M%.1f %.1fV%.1f\"/>\n", x, top, bottom);
        draw_text(page, x, bottom + 13, "middle", ticks.items[i].label);
    }
    draw_text(page, at_share(axis, 0.5), bottom + 35, "middle", axis->style.label);
}

static void draw_y_axis(struct sfx_page *page, const struct axis *axis)
{
    struct sfx_ticks ticks = choose_ticks(axis);
    for (int i = 0; i < ticks.count; i++) {
        double y = at_share(axis, ticks.items[i].share);
        fprintf(page->stream, "<path class=\"grid\" d=\"M%d %.1fh%d\"/>\n", LEFT, y, PLOT_WIDTH);
        draw_text(page, LEFT - 6, y, "end", ticks.items[i].label);
    }
    fputs("<g transform=\"rotate(-90)\">", page->stream);
    draw_text(page, -at_share(axis, 0.5), 12, "middle", axis->style.label);
    fputs("</g>\n", page->stream);
}

static void begin_stroke(struct sfx_page *page, const struct sfx_line *line, const char *colour)
{
    fprintf(page->stream, "<path fill=\"none\" stroke=\"%s\" stroke-width=\"2\"%s d=\"", colour,
            line->guide ? " stroke-dasharray=\"5 4\"" : "");
}

static void draw_marks(struct sfx_page *page, const struct axis *x, const struct axis *y,
                       const struct sfx_line *line, const char *colour)
{
    for (const struct sfx_sample *at = line->samples; at < line->samples + line->count; at++) {
        double across = place(x, at->x);
        if (!isfinite(across + place(y, at->y)))
            continue;
        if (at->low < at->high)
            fprintf(page->stream, "<path class=\"spread\" d=\"M%.1f %.1fh%dm%d 0V%.1fm%d 0h%d\"/>",
                    across - CAP, place(y, at->low), 2 * CAP, -CAP, place(y, at->high), -CAP,
                    2 * CAP);
        fprintf(page->stream, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4\" fill=\"%s\"/>\n", across,
                place(y, at->y), colour);
    }
}

static void draw_line(struct sfx_page *page, const struct axis *x, const struct axis *y,
                      const struct sfx_line *line, const char *colour)
{
    begin_stroke(page, line, colour);
    bool joined = false;
    for (const struct sfx_sample *at = line->samples; at < line->samples + line->count; at++) {
        bool shown = isfinite(place(x, at->x) + place(y, at->y));
        if (shown)
            fprintf(page->stream, "%c%.1f %.1f", joined ? 'L' : 'M', place(x, at->x),
                    place(y, at->y));
        joined = shown;
    }
    fputs("\"/>\n", page->stream);
    if (!line->guide && line->count <= MOST_MARKS)
        draw_marks(page, x, y, line, colour);
}

/* Returns where the next entry starts. */
static double draw_legend_entry(struct sfx_page *page, double x, const struct sfx_line *line,
                                const char *colour)
{
    if (!line->name)
        return x;
    begin_stroke(page, line, colour);
    fprintf(page->stream, "M%.1f %dh23\"/>\n", x, TOP / 2);
    draw_text(page, x + 28, 0.5 * TOP, "start", line->name);
    return x + 36 + LETTER_WIDTH * (double)strlen(line->name);
}

void sfx_page_lines(struct sfx_page *page, struct sfx_axis_style x, struct sfx_axis_style y,
                    const struct sfx_line *lines, int count)
{
    struct axis across = empty_axis(x, LEFT, LEFT + PLOT_WIDTH);
    struct axis up = empty_axis(y, TOP + PLOT_HEIGHT, TOP);
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < lines[i].count; j++) {
            include(&across, lines[i].samples[j].x);
            include_sample(&up, &lines[i].samples[j]);
        }
    }
    add_margins(&across);
    add_margins(&up);
    begin_chart(page, across.end + RIGHT, up.start + BOTTOM, y.label);
    draw_x_axis(page, &across, up.end, up.start);
    draw_y_axis(page, &up);
    double legend = LEFT;
    for (int i = 0, used = 0; i < count; i++) {
        const char *colour = lines[i].guide ? guide_colour : colours[used++ % SFX_COUNT(colours)];
        draw_line(page, &across, &up, &lines[i], colour);
        legend = draw_legend_entry(page, legend, &lines[i], colour);
    }
    fputs("</svg>\n", page->stream);
}

static void draw_bar(struct sfx_page *page, const struct axis *axis, double y,
                     const struct sfx_sample *bar)
{
    draw_text(page, axis->start - 8, y, "end", bar->label);
    if (!(bar->y >= 0 && isfinite(bar->y)))
        return;
    fprintf(page->stream,
            "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"16\" fill=\"%s\"/>\n", axis->start,
            y - 8, place(axis, bar->y) - axis->start, colours[1]);
    if (bar->low < bar->high)
        fprintf(page->stream, "<path class=\"spread\" d=\"M%.1f %.1fv%dm0 %dH%.1fm0 %dv%d\"/>\n",
                place(axis, bar->low), y - CAP, 2 * CAP, -CAP, place(axis, bar->high), -CAP,
                2 * CAP);
}

void sfx_page_bars(struct sfx_page *page, const char *label, const struct sfx_sample *bars,
                   int count)
{
    double left = LEFT;
    for (int i = 0; i < count; i++)
        left = fmax(left, 12 + LETTER_WIDTH * (double)strlen(bars[i].label));
    struct axis axis =
        empty_axis((struct sfx_axis_style){label, .from_zero = true}, left, left + PLOT_WIDTH);
    for (int i = 0; i < count; i++)
        include_sample(&axis, &bars[i]);
    add_margins(&axis);
    double bottom = count * BAR_PITCH;
    begin_chart(page, axis.end + RIGHT, bottom + BOTTOM, label);
    draw_x_axis(page, &axis, 0, bottom);
    for (int i = 0; i < count; i++)
        draw_bar(page, &axis, (i + 0.5) * BAR_PITCH, &bars[i]);
    fputs("</svg>\n", page->stream);
}
