#include "src/output/nodes/lagrange.h"

#include <string.h>

#include "base/portable.h"

enum {
    VTK_LAGRANGE_QUADRILATERAL = 70,
    VTK_LAGRANGE_HEXAHEDRON = 72,
    EQUALLY_SPACED_DEGREE = 2 /* up to it, Lobatto's nodes are VTK's points */
};

/* The corners, edges, faces and interior in VTK's order. Along each axis a part lies at the low
 * end (0), at the high end (1), or between them (+). */
static const char quadrilateral[][4] = {"000", "100", "110", "010", "+00",
                                        "1+0", "+10", "0+0", "++0"};
static const char hexahedron[][4] = {"000", "100", "110", "010", "001", "101", "111", "011", "+00",
                                     "1+0", "+10", "0+0", "+01", "1+1", "+11", "0+1", "00+", "10+",
                                     "11+", "01+", "0++", "1++", "+0+", "+1+", "++0", "++1", "+++"};

static void list_part(struct sfx_lagrange *cell, const char *part)
{
    int first[3], last[3];
    for (int axis = 0; axis < 3; axis++) {
        int end = part[axis] == '1' ? cell->degrees[axis] : 0;
        first[axis] = part[axis] == '+' ? 1 : end;
        last[axis] = part[axis] == '+' ? cell->degrees[axis] - 1 : end;
    }
    for (int k = first[2]; k <= last[2]; k++)
        for (int j = first[1]; j <= last[1]; j++)
            for (int i = first[0]; i <= last[0]; i++)
                cell->order[cell->points++] =
                    (k * (cell->degrees[1] + 1) + j) * (cell->degrees[0] + 1) + i;
}

void sfx_lagrange_adapt(struct sfx_lagrange *cell, const struct sfx_resolution *resolution)
{
    const int *degree = resolution->degree;
    if (cell->degrees[0] == degree[0] && cell->degrees[1] == degree[1] &&
        cell->degrees[2] == degree[2])
        return;
    for (int axis = 0; axis < 3; axis++) {
        cell->degrees[axis] = (uint8_t)degree[axis];
        for (int i = 0; i <= degree[axis] && degree[axis] > 0; i++)
            sfx_lobatto_basis(sfx_lobatto(degree[axis]), (double)i / degree[axis],
                              cell->basis[axis][i]);
    }
    bool flat = degree[2] == 0;
    cell->type = flat ? VTK_LAGRANGE_QUADRILATERAL : VTK_LAGRANGE_HEXAHEDRON;
    cell->points = 0;
    for (int i = 0; i < (flat ? SFX_COUNT(quadrilateral) : SFX_COUNT(hexahedron)); i++)
        list_part(cell, flat ? quadrilateral[i] : hexahedron[i]);
}

/* In place, along a line of values that lie `stride` apart. */
static void interpolate_line(const struct sfx_lagrange *cell, int axis, double *values,
                             ptrdiff_t stride)
{
    int degree = cell->degrees[axis];
    double line[SFX_MOST_LINE_NODES];
    for (int j = 0; j <= degree; j++)
        line[j] = values[j * stride];
    for (int i = 1; i < degree; i++) {
        double sum = 0;
        for (int j = 0; j <= degree; j++)
            sum += cell->basis[axis][i][j] * line[j];
        values[i * stride] = sum;
    }
}

void sfx_lagrange_interpolate(const struct sfx_lagrange *cell, int components,
                              const double *at_nodes, float *at_points)
{
    double values[3 * SFX_MOST_NODES];
    int count = components * cell->points;
    memcpy(values, at_nodes, count * sizeof *values);
    for (int axis = 0, stride = components; axis < 3; stride *= cell->degrees[axis++] + 1) {
        if (cell->degrees[axis] <= EQUALLY_SPACED_DEGREE)
            continue;
        for (int sheet = 0; sheet < count; sheet += stride * (cell->degrees[axis] + 1))
            for (int i = 0; i < stride; i++)
                interpolate_line(cell, axis, &values[sheet + i], stride);
    }
    for (int i = 0; i < count; i++)
        at_points[i] = (float)values[i];
}
