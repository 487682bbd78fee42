/* A mask finer than the picture is averaged over four points a pixel. A coarser one is drawn as the
 * half-way contour of its bilinear interpolant, which takes the corners off its staircases. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "src/picture/layers.h"

static const struct sfx_colour obstacle_colour = {74, 76, 80};

/* The two columns, or rows, of the mask that decide a pixel. */
static struct sfx_bracket mask_bracket(const struct sfx_view_axis *axis, int pixel, int count,
                                       bool magnified)
{
    if (!magnified)
        return (struct sfx_bracket){sfx_view_part(axis, pixel + 0.25, count),
                                    sfx_view_part(axis, pixel + 0.75, count), 0.5};
    double position = fmax((pixel + 0.5) * count / axis->pixels - 0.5, 0);
    int first = (int)position;
    return (struct sfx_bracket){first, SFX_MIN(first + 1, count - 1), position - first};
}

/* `zoom` is in pixels per pixel of the mask, along x and y. Corners are in row-major order. */
static double contour_coverage(const int corners[4], double x, double y, struct sfx_point zoom)
{
    double below = corners[0] + x * (corners[1] - corners[0]);
    double above = corners[2] + x * (corners[3] - corners[2]);
    double slope_x = ((1 - y) * (corners[1] - corners[0]) + y * (corners[3] - corners[2])) / zoom.x;
    double slope_y = (above - below) / zoom.y;
    double slope = sqrt(slope_x * slope_x + slope_y * slope_y) + 1e-9;
    double coverage = 0.5 + (below + y * (above - below) - 0.5) / slope;
    return SFX_MIN(SFX_MAX(coverage, 0), 1);
}

void sfx_draw_obstacles(struct sfx_canvas *canvas, struct sfx_box area, const struct sfx_view *view)
{
    const struct sfx_mask mask = *view->plane->solid;
    struct sfx_point zoom = {(double)area.width / mask.width, (double)area.height / mask.height};
    bool magnified = zoom.x >= 1 && zoom.y >= 1;
    struct sfx_bracket *columns = sfx_alloc(area.width, sizeof *columns);
    for (int x = 0; x < area.width; x++)
        columns[x] = mask_bracket(&view->x, x, mask.width, magnified);

    for (int y = 0; y < area.height; y++) {
        struct sfx_bracket row = mask_bracket(&view->y, y, mask.height, magnified);
        struct sfx_colour *pixels =
            sfx_canvas_at(canvas, area.left, area.top + area.height - 1 - y);
        for (int x = 0; x < area.width; x++) {
            struct sfx_bracket column = columns[x];
            int corners[4] = {sfx_mask_at(&mask, column.first, row.first),
                              sfx_mask_at(&mask, column.second, row.first),
                              sfx_mask_at(&mask, column.first, row.second),
                              sfx_mask_at(&mask, column.second, row.second)};
            int solid = corners[0] + corners[1] + corners[2] + corners[3];
            if (solid == 4) {
                pixels[x] = obstacle_colour;
            } else if (solid > 0) {
                double coverage = magnified
                                      ? contour_coverage(corners, column.share, row.share, zoom)
                                      : solid / 4.0;
                pixels[x] =
                    sfx_colour_mix(pixels[x], obstacle_colour, (unsigned)(UINT8_MAX * coverage));
            }
        }
    }
    free(columns);
}
