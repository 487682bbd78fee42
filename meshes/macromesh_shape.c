/* The shape of one macrocell: its missing points, its handedness and its validity. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "meshes/macromesh_draft.h"

/* Relative to the cell. Gmsh places nodes to about 1e-12 of the whole domain. */
static const double tolerance = 1e-9;
static const int strides[3] = {1, 3, 9};

enum {
    SAMPLES = 5 /* of the Jacobian along each axis, a quarter apart */
};

static inline int place(int point, int axis)
{
    return axis == 0 ? point % 3 : axis == 1 ? point / 3 % 3 : point / 9;
}

/* Adds the mixed second difference around a point, over the axes along which it is a middle. */
static void add_difference(double (*points)[3], int point, int axis, double weight, double sum[3])
{
    while (axis < 3 && place(point, axis) != 1)
        axis++;
    if (axis == 3) {
        for (int i = 0; i < 3; i++)
            sum[i] += weight * points[point][i];
        return;
    }
    add_difference(points, point - strides[axis], axis + 1, -0.5 * weight, sum);
    add_difference(points, point, axis + 1, weight, sum);
    add_difference(points, point + strides[axis], axis + 1, -0.5 * weight, sum);
}

/* Linear and serendipity maps lack the terms x^2, x^2 y^2 or x^2 y^2 z^2 that those differences
 * measure, so a missing point lies where its difference vanishes. */
static void complete(struct sfx_draft_cell *cell, int dimension)
{
    for (int middles = cell->given + 1; middles <= dimension; middles++)
        for (int p = 0; p < sfx_macrocell_point_count(dimension); p++) {
            if ((place(p, 0) == 1) + (place(p, 1) == 1) + (place(p, 2) == 1) != middles)
                continue;
            double sum[3] = {0};
            memset(cell->points[p], 0, sizeof sum);
            add_difference(cell->points, p, 0, -1, sum);
            memcpy(cell->points[p], sum, sizeof sum);
        }
}

static void store(struct sfx_mesh_draft *draft, int index, const struct sfx_draft_cell *cell,
                  bool mirrored)
{
    double(*points)[3] = sfx_macromesh_points(draft->mesh, index);
    for (int p = 0; p < sfx_macrocell_point_count(draft->mesh->dimension); p++)
        memcpy(points[p], cell->points[mirrored ? p + 2 - 2 * place(p, 0) : p], sizeof points[p]);
    for (int k = 0; k < 8; k++)
        draft->corners[index][k] = cell->corners[k ^ mirrored];
}

static void invert(double m[3][3], double determinant, double inverse[3][3])
{
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            int a = (j + 1) % 3, b = (j + 2) % 3, c = (i + 1) % 3, d = (i + 2) % 3;
            inverse[i][j] = (m[a][c] * m[b][d] - m[a][d] * m[b][c]) / determinant;
        }
}

/* The Bezier control points of `inverse` times the cell. */
static void control_points(const struct sfx_macromesh *mesh, int cell, double inverse[3][3],
                           double control[27][3])
{
    double(*points)[3] = sfx_macromesh_points(mesh, cell);
    int count = sfx_macrocell_point_count(mesh->dimension);
    memset(control, 0, 27 * sizeof *control);
    for (int p = 0; p < count; p++)
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++)
                control[p][i] += inverse[i][j] * (points[p][j] - points[0][j]);
    for (int axis = 0; axis < 3; axis++)
        for (int p = 0, step = strides[axis]; p < count; p++)
            for (int i = 0; i < 3 && place(p, axis) == 1; i++)
                control[p][i] =
                    2 * control[p][i] - 0.5 * (control[p - step][i] + control[p + step][i]);
}

/* A bound on the 1-norm of inverse J - I over the cell, whose columns lie in the convex hull of
 * the control points' differences. Under 1, it proves that J is regular everywhere. */
static double distortion(const struct sfx_macromesh *mesh, int cell, double inverse[3][3])
{
    double control[27][3], largest = 0;
    control_points(mesh, cell, inverse, control);
    for (int axis = 0; axis < SFX_MIN(mesh->dimension, 3); axis++)
        for (int p = 0; p < sfx_macrocell_point_count(mesh->dimension); p++) {
            if (place(p, axis) == 2)
                continue;
            double norm = 0;
            for (int i = 0; i < 3; i++)
                norm += fabs(2 * (control[p + strides[axis]][i] - control[p][i]) - (i == axis));
            if (isnan(norm))
                return INFINITY;
            largest = SFX_MAX(largest, norm);
        }
    return largest;
}

/* Fills in the quarters of a parabola from its ends and its middle. */
static void fill_quarters(double (*line)[3][3], ptrdiff_t stride)
{
    for (int i = 0; i < 3; i++)
        for (int a = 0; a < 3; a++) {
            double low = line[0][i][a], middle = line[2 * stride][i][a],
                   high = line[4 * stride][i][a];
            line[stride][i][a] = (3 * low + 6 * middle - high) / 8;
            line[3 * stride][i][a] = (3 * high + 6 * middle - low) / 8;
        }
}

/* The matrix is quadratic along each axis, so those at the cell's points give all the others. */
static void sample_jacobians(const struct sfx_macromesh *mesh, int cell, double (*samples)[3][3])
{
    const ptrdiff_t row = SAMPLES, layer = row * row;
    int layers = mesh->dimension == 2 ? 1 : SAMPLES;
    for (int k = 0; k < layers; k += 2) {
        for (int j = 0; j < SAMPLES; j += 2) {
            double(*line)[3][3] = samples + k * layer + j * row;
            for (int i = 0; i < SAMPLES; i += 2)
                sfx_macromesh_jacobian(mesh, cell, (double[]){i / 4.0, j / 4.0, k / 4.0}, line[i]);
            fill_quarters(line, 1);
        }
        for (int i = 0; i < row; i++)
            fill_quarters(samples + k * layer + i, row);
    }
    for (int i = 0; i < layer && layers > 1; i++)
        fill_quarters(samples + i, layer);
}

static bool samples_exceed(const struct sfx_macromesh *mesh, int cell, double least)
{
    double samples[SAMPLES * SAMPLES * SAMPLES][3][3];
    sample_jacobians(mesh, cell, samples);
    for (int s = 0; s < SAMPLES * SAMPLES * (mesh->dimension == 2 ? 1 : SAMPLES); s++)
        if (!(sfx_determinant(samples[s]) > least))
            return false;
    return true;
}

static bool repeats_a_corner(const struct sfx_draft_cell *cell, int dimension)
{
    for (int k = 1; k < 1 << dimension; k++)
        for (int other = 0; other < k; other++)
            if (cell->corners[k] == cell->corners[other])
                return true;
    return false;
}

int sfx_mesh_draft_add(struct sfx_mesh_draft *draft, struct sfx_draft_cell *cell)
{
    static const double centre[3] = {0.5, 0.5, 0.5};
    struct sfx_macromesh *mesh = draft->mesh;
    if (repeats_a_corner(cell, mesh->dimension))
        return sfx_fail(SFX_BAD_INPUT, "element %ld is collapsed: it has the same corner twice",
                        cell->element);
    int index = mesh->cell_count++;
    complete(cell, mesh->dimension);
    store(draft, index, cell, false);
    double jacobian[3][3], inverse[3][3];
    double determinant = sfx_macromesh_jacobian(mesh, index, centre, jacobian);
    if (determinant < 0) {
        store(draft, index, cell, true);
        determinant = sfx_macromesh_jacobian(mesh, index, centre, jacobian);
    }
    if (!isnormal(determinant))
        return sfx_fail(SFX_BAD_INPUT, "element %ld is flat or inverted: its Jacobian is %g",
                        cell->element, determinant);
    invert(jacobian, determinant, inverse);
    double bound = distortion(mesh, index, inverse);
    /* A Jacobian may touch zero, as at a straight corner. */
    if (bound >= 1 && !samples_exceed(mesh, index, -tolerance * determinant))
        return sfx_fail(SFX_BAD_INPUT,
                        "element %ld is inverted: its Jacobian changes sign; refine or smooth the "
                        "mesh near (%g, %g, %g)",
                        cell->element, cell->points[0][0], cell->points[0][1], cell->points[0][2]);
    mesh->stored[index] = (struct sfx_macrocell){cell->element, cell->region, bound < tolerance};
    for (int f = 0; f < 6; f++)
        mesh->stored[index].faces[f].neighbour = -1;
    return SFX_OK;
}
