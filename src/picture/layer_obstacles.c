/* A mask finer than the picture is averaged over four points a pixel. A coarser one is drawn as the
 * zero contour of a blurred copy, which smooths its staircases. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "src/picture/layers.h"

enum {
    BLUR_REACH = 2,
    BLUR_TAPS = 2 * BLUR_REACH + 1,
    /* Levels run from -128 to 128. Holding each on its own side of zero keeps thin walls and
     * narrow pores, which the blur would erase. */
    LEVEL_RANGE = 128,
    LEAST_LEVEL = 24,
};

static const int blur[BLUR_TAPS] = {1, 4, 6, 4, 1};
static const struct sfx_colour obstacle_colour = {46, 47, 50};

static void shade(struct sfx_colour *pixel, double coverage)
{
    if (coverage >= 1)
        *pixel = obstacle_colour;
    else if (coverage > 0)
        *pixel = sfx_colour_mix(*pixel, obstacle_colour, (unsigned)(UINT8_MAX * coverage));
}

static void draw_fine(struct sfx_canvas *canvas, struct sfx_box area, const struct sfx_view *view)
{
    const struct sfx_mask mask = *view->plane->solid;
    int(*columns)[2] = sfx_alloc(area.width, sizeof *columns);
    for (int x = 0; x < area.width; x++) {
        columns[x][0] = sfx_view_part(&view->x, x + 0.25, mask.width);
        columns[x][1] = sfx_view_part(&view->x, x + 0.75, mask.width);
    }
    for (int y = 0; y < area.height; y++) {
        int below = sfx_view_part(&view->y, y + 0.25, mask.height);
        int above = sfx_view_part(&view->y, y + 0.75, mask.height);
        struct sfx_colour *pixels = sfx_area_row(canvas, area, y);
        for (int x = 0; x < area.width; x++) {
            int solid = 0;
            for (int i = 0; i < 2; i++)
                solid += sfx_mask_at(&mask, columns[x][i], below) +
                         sfx_mask_at(&mask, columns[x][i], above);
            shade(&pixels[x], solid / 4.0);
        }
    }
    free(columns);
}

static int tap_index(int centre, int tap, int count)
{
    return SFX_MIN(SFX_MAX(centre + tap - BLUR_REACH, 0), count - 1);
}

/* For each pixel of the mask; positive where it is solid. */
static int16_t *blurred_levels(const struct sfx_mask *mask)
{
    int16_t *levels = sfx_alloc((size_t)mask->width * mask->height, sizeof *levels);
    int *column_sums = sfx_alloc(mask->width, sizeof *column_sums);
    int16_t *level = levels;
    for (int y = 0; y < mask->height; y++) {
        for (int x = 0; x < mask->width; x++) {
            int sum = 0;
            SFX_UNROLL
            for (int tap = 0; tap < BLUR_TAPS; tap++)
                sum += blur[tap] * sfx_mask_at(mask, x, tap_index(y, tap, mask->height));
            column_sums[x] = sum;
        }
        for (int x = 0; x < mask->width; x++) {
            int sum = -LEVEL_RANGE;
            SFX_UNROLL
            for (int tap = 0; tap < BLUR_TAPS; tap++)
                sum += blur[tap] * column_sums[tap_index(x, tap, mask->width)];
            int sign = 2 * sfx_mask_at(mask, x, y) - 1;
            *level++ = (int16_t)(sign * SFX_MAX(sign * sum, LEAST_LEVEL));
        }
    }
    free(column_sums);
    return levels;
}

/* `zoom` is in pixels per pixel of the mask. */
static struct sfx_bracket mask_bracket(int pixel, double zoom, int count)
{
    double position = fmax((pixel + 0.5) / zoom - 0.5, 0);
    int first = (int)position;
    return (struct sfx_bracket){first, SFX_MIN(first + 1, count - 1), position - first};
}

/* The level over its slope is the distance to the contour. */
static double contour_coverage(const int16_t *below, const int16_t *above, struct sfx_bracket x,
                               double y, struct sfx_point zoom)
{
    int rise_below = below[x.second] - below[x.first];
    int rise_above = above[x.second] - above[x.first];
    double low = below[x.first] + x.share * rise_below;
    double high = above[x.first] + x.share * rise_above;
    double level = low + y * (high - low);
    if (fabs(level) >= LEVEL_RANGE)
        return level > 0;
    double slope_x = (rise_below + y * (rise_above - rise_below)) / zoom.x;
    double slope_y = (high - low) / zoom.y;
    return 0.5 + level / sqrt(slope_x * slope_x + slope_y * slope_y + 1e-9);
}

static void draw_coarse(struct sfx_canvas *canvas, struct sfx_box area, const struct sfx_mask *mask)
{
    struct sfx_point zoom = {(double)area.width / mask->width, (double)area.height / mask->height};
    int16_t *levels = blurred_levels(mask);
    struct sfx_bracket *columns = sfx_alloc(area.width, sizeof *columns);
    for (int x = 0; x < area.width; x++)
        columns[x] = mask_bracket(x, zoom.x, mask->width);
    for (int y = 0; y < area.height; y++) {
        struct sfx_bracket rows = mask_bracket(y, zoom.y, mask->height);
        const int16_t *below = levels + (size_t)rows.first * mask->width;
        const int16_t *above = levels + (size_t)rows.second * mask->width;
        struct sfx_colour *pixels = sfx_area_row(canvas, area, y);
        for (int x = 0; x < area.width; x++)
            shade(&pixels[x], contour_coverage(below, above, columns[x], rows.share, zoom));
    }
    free(columns);
    free(levels);
}

void sfx_draw_obstacles(struct sfx_canvas *canvas, struct sfx_box area, const struct sfx_view *view)
{
    const struct sfx_mask *mask = view->plane->solid;
    if (mask->width <= area.width && mask->height <= area.height)
        draw_coarse(canvas, area, mask);
    else
        draw_fine(canvas, area, view);
}
