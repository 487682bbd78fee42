/* Bilinear interpolation between the centres of the cells that have a value. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "src/picture/layers.h"

static const struct sfx_colour no_value = {205, 205, 205};

/* A sum of places on the colour scale, each times its weight, and the sum of those weights. */
struct blend {
    float sum, weight;
};

/* A row of cells, interpolated to the columns of pixels. */
struct resampled_row {
    int row;
    struct blend *pixels;
};

struct field {
    const struct sfx_view *view;
    const double *values;
    double low, inverse_span;
    struct sfx_bracket *columns;
    struct resampled_row even, odd; /* the last of each that was needed */
};

static struct blend cell_blend(const struct field *field, double value)
{
    if (isnan(value))
        return (struct blend){0, 0};
    /* The limits stop an outlier from flooding its neighbours. */
    double place = (value - field->low) * field->inverse_span;
    return (struct blend){(float)SFX_MIN(SFX_MAX(place, -1), 2), 1};
}

static struct blend mix(struct blend a, struct blend b, float share)
{
    return (struct blend){a.sum + share * (b.sum - a.sum),
                          a.weight + share * (b.weight - a.weight)};
}

static const struct blend *resample(struct field *field, int row)
{
    struct resampled_row *cached = row % 2 ? &field->odd : &field->even;
    if (cached->row == row)
        return cached->pixels;
    const double *values = field->values + (size_t)row * field->view->x.cells;
    for (int x = 0; x < field->view->x.pixels; x++) {
        struct sfx_bracket column = field->columns[x];
        cached->pixels[x] = mix(cell_blend(field, values[column.first]),
                                cell_blend(field, values[column.second]), (float)column.share);
    }
    cached->row = row;
    return cached->pixels;
}

void sfx_draw_field(struct sfx_canvas *canvas, struct sfx_box area, const struct sfx_view *view,
                    const double *values, const struct sfx_colour_scale *scale)
{
    struct field field = {.view = view, .values = values, .low = scale->low};
    field.inverse_span = 1 / (scale->high - scale->low);
    field.columns = sfx_alloc(view->x.pixels, sizeof *field.columns);
    for (int x = 0; x < view->x.pixels; x++)
        field.columns[x] = sfx_view_bracket(&view->x, x + 0.5);
    field.even = (struct resampled_row){-1, sfx_alloc(area.width, sizeof(struct blend))};
    field.odd = (struct resampled_row){-1, sfx_alloc(area.width, sizeof(struct blend))};

    /* Colour reaches into empty cells to meet the edge of an obstacle that cuts through them. */
    float least_weight = view->plane->solid ? 1e-3F : 0.5F;
    for (int y = 0; y < area.height; y++) {
        struct sfx_bracket rows = sfx_view_bracket(&view->y, y + 0.5);
        const struct blend *below = resample(&field, rows.first);
        const struct blend *above = resample(&field, rows.second);
        struct sfx_colour *pixels = sfx_area_row(canvas, area, y);
        for (int x = 0; x < area.width; x++) {
            struct blend blend = mix(below[x], above[x], (float)rows.share);
            pixels[x] = blend.weight < least_weight
                            ? no_value
                            : sfx_colour_shade(scale, blend.sum / blend.weight);
        }
    }
    free(field.columns);
    free(field.even.pixels);
    free(field.odd.pixels);
}
