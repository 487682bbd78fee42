#include "meshes/terrain_shape.h"

#include <stdlib.h>

#include "base/memory.h"

static double *height_at(struct sfx_terrain *terrain, int axis, int along, int line)
{
    size_t columns = terrain->cells[0];
    return &terrain->heights[axis == 0 ? line * columns + along : along * columns + line];
}

/* 1 in the first and the last column of an axis, falling to 0 at `width` from them. */
static double nearness(const struct sfx_terrain *terrain, int axis, int index, double width)
{
    int columns = SFX_MIN(index, terrain->cells[axis] - 1 - index);
    double distance = columns * sfx_terrain_spacing(terrain, axis);
    return distance < width ? 0.5 + 0.5 * cos(M_PI * distance / width) : 0;
}

static double mean_along_sides(struct sfx_terrain *terrain)
{
    double sum = 0;
    for (int axis = 0; axis < 2; axis++)
        for (int line = 0; line < terrain->cells[1 - axis]; line++)
            sum += *height_at(terrain, axis, 0, line) +
                   *height_at(terrain, axis, terrain->cells[axis] - 1, line);
    return sum / (2 * (terrain->cells[0] + terrain->cells[1]));
}

void sfx_terrain_blend_flat(struct sfx_terrain *terrain, const double widths[2])
{
    double level = mean_along_sides(terrain);
    for (int j = 0; j < terrain->cells[1]; j++) {
        for (int i = 0; i < terrain->cells[0]; i++) {
            double *height = height_at(terrain, 0, i, j);
            double kept =
                (1 - nearness(terrain, 0, i, widths[0])) * (1 - nearness(terrain, 1, j, widths[1]));
            *height = level + kept * (*height - level);
        }
    }
}

void sfx_terrain_blend_periodic(struct sfx_terrain *terrain, const double widths[2])
{
    for (int axis = 0; axis < 2; axis++) {
        int count = terrain->cells[axis];
        for (int line = 0; terrain->periodic[axis] && line < terrain->cells[1 - axis]; line++) {
            double step =
                *height_at(terrain, axis, count - 1, line) - *height_at(terrain, axis, 0, line);
            for (int i = 0; i < count / 2; i++) {
                double shift = 0.5 * step * nearness(terrain, axis, i, widths[axis]);
                *height_at(terrain, axis, i, line) += shift;
                *height_at(terrain, axis, count - 1 - i, line) -= shift;
            }
        }
    }
}

static void smooth_along(struct sfx_terrain *terrain, int axis, double width)
{
    int count = terrain->cells[axis];
    double deviation = width / sfx_terrain_spacing(terrain, axis);
    int reach = (int)fmin(ceil(4 * deviation), 2 * count);
    int taps = 2 * reach + 1;
    double *weights = sfx_alloc(taps, sizeof *weights);
    double *padded = sfx_alloc(count + taps, sizeof *padded);
    double total = 0;
    for (int tap = 0; tap < taps; tap++) {
        weights[tap] = exp(-0.5 * pow((tap - reach) / deviation, 2));
        total += weights[tap];
    }
    for (int line = 0; line < terrain->cells[1 - axis]; line++) {
        for (int i = -reach; i < count + reach; i++)
            padded[i + reach] = axis == 0 ? sfx_terrain_height(terrain, i, line)
                                          : sfx_terrain_height(terrain, line, i);
        for (int i = 0; i < count; i++) {
            double sum = 0;
            for (int tap = 0; tap < taps; tap++)
                sum += weights[tap] * padded[i + tap];
            *height_at(terrain, axis, i, line) = sum / total;
        }
    }
    free(weights);
    free(padded);
}

void sfx_terrain_smooth(struct sfx_terrain *terrain, double width)
{
    for (int axis = 0; axis < 2 && width > 0; axis++)
        smooth_along(terrain, axis, width);
}

/* The variances of successive Gaussians add up. */
double sfx_terrain_limit_slope(struct sfx_terrain *terrain, double slope)
{
    double least = 0.4 * fmin(sfx_terrain_spacing(terrain, 0), sfx_terrain_spacing(terrain, 1));
    double most = fmax(terrain->size[0], terrain->size[1]);
    double width = 0;
    while (width < most && sfx_terrain_steepest(terrain) > slope) {
        double more = fmax(least, 0.4 * width);
        sfx_terrain_smooth(terrain, more);
        width = hypot(width, more);
    }
    return width;
}
