#include "src/picture/colour.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    STOPS = 11,
    MAX_SAMPLES = 1 << 15,
};

static const double outlier_share = 0.005;
/* Stagnation points and peaks of speed are small but are no outliers, and should not saturate. */
static const double sequential_give = 0.25;
/* Limits that keep the span of a field that has blown up, and its inverse, finite. */
static const double largest_value = 1e300;
static const double smallest_span = 1e-290;

/* After viridis, by van der Walt and Smith. */
static const struct sfx_colour sequential_stops[STOPS] = {
    {68, 1, 84},    {72, 36, 117},  {65, 68, 135},  {53, 95, 141},  {42, 120, 142}, {33, 145, 140},
    {34, 168, 132}, {68, 191, 112}, {122, 209, 81}, {189, 223, 38}, {253, 231, 37}};

/* After ColorBrewer's RdBu, by Brewer. */
static const struct sfx_colour diverging_stops[STOPS] = {
    {5, 48, 97},     {33, 102, 172},  {67, 147, 195},  {146, 197, 222},
    {209, 229, 240}, {247, 247, 247}, {253, 219, 199}, {244, 165, 130},
    {214, 96, 77},   {178, 24, 43},   {103, 0, 31}};

struct range {
    double low, high;
};

static void fill_shades(struct sfx_colour *shades, const struct sfx_colour *stops)
{
    for (int i = 0; i < SFX_SHADES; i++) {
        double position = (double)i * (STOPS - 1) / (SFX_SHADES - 1);
        int stop = SFX_MIN((int)position, STOPS - 2);
        shades[i] = sfx_colour_mix(stops[stop], stops[stop + 1],
                                   (unsigned)lround((position - stop) * UINT8_MAX));
    }
}

static bool is_shown(const struct sfx_view *view, double value, size_t column, size_t row)
{
    return fabs(value) <= largest_value &&
           !sfx_view_is_solid(view, view->x.centres[column], view->y.centres[row]);
}

/* Hoare's selection; reorders the values. */
static double kth_smallest(double *values, int count, int k)
{
    int left = 0;
    int right = count - 1;
    while (left < right) {
        double pivot = values[k];
        int i = left;
        int j = right;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (pivot < values[j])
                j--;
            if (i <= j) {
                double swapped = values[i];
                values[i++] = values[j];
                values[j--] = swapped;
            }
        }
        if (j < k)
            left = i;
        if (k < i)
            right = j;
    }
    return values[k];
}

/* Widens a range towards the extremes of the samples, by at most `give` times its span. */
static struct range widened(struct range range, const double *samples, int count, double give)
{
    double slack = give * (range.high - range.low);
    struct range extremes = range;
    for (int i = 0; i < count; i++)
        extremes =
            (struct range){SFX_MIN(extremes.low, samples[i]), SFX_MAX(extremes.high, samples[i])};
    return (struct range){fmax(extremes.low, range.low - slack),
                          fmin(extremes.high, range.high + slack)};
}

/* Many values are sampled at multiples of the golden ratio, out of step with any pattern. */
static size_t sampled_index(size_t attempt, size_t count)
{
    double turns = (double)attempt * 0.6180339887498949;
    return count <= MAX_SAMPLES ? attempt : (size_t)((turns - floor(turns)) * (double)count);
}

/* Frees the samples. */
static struct range without_outliers(double *samples, int count, bool diverging)
{
    struct range range = {0, 0};
    if (count > 0) {
        int outliers = (int)(outlier_share * count);
        range.low = kth_smallest(samples, count, outliers);
        range.high = kth_smallest(samples, count, count - 1 - outliers);
        range = widened(range, samples, count, diverging ? 0 : sequential_give);
    }
    free(samples);
    return range;
}

static struct range robust_range(const struct sfx_view *view, const double *values, bool diverging)
{
    size_t columns = view->x.cells;
    size_t cells = columns * view->y.cells;
    size_t tries = SFX_MIN(cells, MAX_SAMPLES);
    double *samples = sfx_alloc(tries, sizeof *samples);
    int count = 0;
    for (size_t i = 0; i < tries; i++) {
        size_t cell = sampled_index(i, cells);
        if (is_shown(view, values[cell], cell % columns, cell / columns))
            samples[count++] = values[cell];
    }
    return without_outliers(samples, count, diverging);
}

static struct range full_range(const struct sfx_view *view, const double *values)
{
    struct range range = {INFINITY, -INFINITY};
    for (int row = 0; row < view->y.cells; row++) {
        for (int column = 0; column < view->x.cells; column++) {
            double value = *values++;
            if ((value < range.low || value > range.high) && is_shown(view, value, column, row))
                range = (struct range){fmin(range.low, value), fmax(range.high, value)};
        }
    }
    return range.low <= range.high ? range : (struct range){0, 0};
}

/* Rounding noise does not count as variation. */
static bool is_flat(struct range range)
{
    return range.high - range.low <= fmax(1e-11 * fabs(range.high), smallest_span);
}

static struct range symmetric_range(struct range range)
{
    double reach = fmax(-range.low, range.high);
    return reach > smallest_span ? (struct range){-reach, reach} : (struct range){-1, 1};
}

static struct range sequential_range(struct range range)
{
    if (is_flat(range)) {
        double margin = fabs(range.low) / 10;
        if (margin <= smallest_span)
            return (struct range){0, 1};
        return (struct range){range.low - margin, range.low + margin};
    }
    /* A speed that comes near zero reads better from zero. */
    if (range.low > 0 && range.low < range.high / 5)
        range.low = 0;
    return range;
}

void sfx_colour_scale_fit(struct sfx_colour_scale *scale, const struct sfx_view *view,
                          const double *values, bool diverging)
{
    struct range range = robust_range(view, values, diverging);
    if (is_flat(range))
        range = full_range(view, values);
    range = diverging ? symmetric_range(range) : sequential_range(range);
    scale->low = range.low;
    scale->high = range.high;
    fill_shades(scale->shades, diverging ? diverging_stops : sequential_stops);
}

static struct range finite_range(const float *values, size_t count)
{
    struct range range = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i]))
            range = (struct range){SFX_MIN(range.low, values[i]), SFX_MAX(range.high, values[i])};
    }
    return range.low <= range.high ? range : (struct range){0, 0};
}

void sfx_picture_range(const float *values, size_t count, bool diverging, double range[2])
{
    size_t tries = SFX_MIN(count, MAX_SAMPLES);
    double *samples = sfx_alloc(tries, sizeof *samples);
    int kept = 0;
    for (size_t i = 0; i < tries; i++) {
        samples[kept] = values[sampled_index(i, count)];
        kept += isfinite(samples[kept]) != 0;
    }
    struct range found = without_outliers(samples, kept, diverging);
    if (is_flat(found))
        found = finite_range(values, count);
    if (found.high - found.low < 4 * FLT_EPSILON * fabs(found.high))
        found.low = found.high;
    found = diverging ? symmetric_range(found) : sequential_range(found);
    range[0] = found.low;
    range[1] = found.high;
}

void sfx_picture_palette(bool diverging, uint8_t colours[SFX_SHADES][3])
{
    fill_shades((struct sfx_colour *)colours, diverging ? diverging_stops : sequential_stops);
}
