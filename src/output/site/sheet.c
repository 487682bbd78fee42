#include "src/output/site/sheet.h"

#include <string.h>

#include "base/memory.h"

struct sfx_sheet sfx_sheet_over(const struct sfx_terrain *terrain)
{
    struct sfx_sheet sheet = {terrain,
                              terrain->map,
                              {terrain->cells[0], terrain->cells[1]},
                              {sfx_terrain_spacing(terrain, 0), sfx_terrain_spacing(terrain, 1)}};
    if (terrain->map.angle == 0)
        return sheet;
    const double slack = 1e-6; /* of a cell, so that a right angle adds none */
    const double *size = terrain->size;
    double spacing = fmin(sheet.spacing[0], sheet.spacing[1]);
    double centre[2];
    sfx_map_from_domain(&terrain->map, (double[]){size[0] / 2, size[1] / 2}, centre);
    for (int axis = 0; axis < 2; axis++) {
        double extent = size[axis] * fabs(cos(terrain->map.angle)) +
                        size[1 - axis] * fabs(sin(terrain->map.angle));
        sheet.cells[axis] = (int)ceil(extent / spacing - slack);
        sheet.spacing[axis] = spacing;
        sheet.map.origin[axis] = centre[axis] - spacing * sheet.cells[axis] / 2;
    }
    sheet.map.angle = 0;
    return sheet;
}

static double coordinate(const struct sfx_sheet *sheet, int axis, double place)
{
    return sheet->map.origin[axis] + place * sheet->spacing[axis];
}

static double *coordinates(const struct sfx_sheet *sheet, int axis, double offset)
{
    double *values = sfx_alloc(sheet->cells[axis] + 1, sizeof *values);
    for (int i = 0; i <= sheet->cells[axis]; i++)
        values[i] = coordinate(sheet, axis, i + offset);
    return values;
}

double *sfx_sheet_edges(const struct sfx_sheet *sheet, int axis)
{
    return coordinates(sheet, axis, 0);
}

double *sfx_sheet_centres(const struct sfx_sheet *sheet, int axis)
{
    return coordinates(sheet, axis, 0.5);
}

static double bilinear(const struct sfx_terrain *terrain, const double *columns, const double xy[2])
{
    size_t low[2];
    size_t high[2];
    double share[2];
    for (int axis = 0; axis < 2; axis++) {
        if (xy[axis] < 0 || xy[axis] > terrain->size[axis])
            return NAN;
        double place = fmax(xy[axis] / sfx_terrain_spacing(terrain, axis) - 0.5, 0);
        low[axis] = (size_t)place;
        high[axis] = SFX_MIN(low[axis] + 1, (size_t)terrain->cells[axis] - 1);
        share[axis] = place - floor(place);
    }
    const double *south = columns + low[1] * terrain->cells[0];
    const double *north = columns + high[1] * terrain->cells[0];
    return (1 - share[1]) * ((1 - share[0]) * south[low[0]] + share[0] * south[high[0]]) +
           share[1] * ((1 - share[0]) * north[low[0]] + share[0] * north[high[0]]);
}

double *sfx_sheet_sample(const struct sfx_sheet *sheet, const double *columns, int layers)
{
    const struct sfx_terrain *terrain = sheet->terrain;
    size_t area = (size_t)sheet->cells[0] * sheet->cells[1];
    size_t own_area = (size_t)terrain->cells[0] * terrain->cells[1];
    double *values = sfx_alloc(layers, area * sizeof *values);
    if (terrain->map.angle == 0)
        return memcpy(values, columns, layers * area * sizeof *values);
    for (size_t n = 0; n < area; n++) {
        size_t row = n / sheet->cells[0];
        const double place[] = {coordinate(sheet, 0, (double)(n % sheet->cells[0]) + 0.5),
                                coordinate(sheet, 1, (double)row + 0.5)};
        double xy[2];
        sfx_domain_from_map(&terrain->map, place, xy);
        for (int layer = 0; layer < layers; layer++)
            values[layer * area + n] = bilinear(terrain, columns + layer * own_area, xy);
    }
    return values;
}
