/* Line and bar charts, as SVG inside a page. */
#ifndef SFX_PAGE_CHART_H
#define SFX_PAGE_CHART_H

#include "src/page/page.h"

/* One whose x or y is not finite is left out. */
struct sfx_sample {
    double x, y;
    double low, high;  /* the spread of y; drawn where low < high */
    const char *label; /* of a bar */
};

struct sfx_line {
    const char *name; /* NULL to keep it out of the legend */
    const struct sfx_sample *samples;
    int count;
    bool guide; /* dashed, grey and without marks, such as the ideal */
};

struct sfx_axis_style {
    const char *label; /* with the unit */
    bool from_zero;
    bool doubling; /* logarithmic, with ticks at powers of two */
};

void sfx_page_lines(struct sfx_page *page, struct sfx_axis_style x, struct sfx_axis_style y,
                    const struct sfx_line *lines, int count);

/* Horizontal, from the top down, each as long as its y. */
void sfx_page_bars(struct sfx_page *page, const char *label, const struct sfx_sample *bars,
                   int count);

#endif
