#include "meshes/macromesh.h"

#include <stdlib.h>
#include <string.h>

/* Lagrange's polynomials on 0, 1/2 and 1 along each axis. */
struct basis {
    double value[3][3], slope[3][3];
};

static struct basis basis_at(int dimension, const double reference[3])
{
    struct basis basis = {.value[2] = {1, 0, 0}};
    for (int axis = 0; axis < dimension; axis++) {
        double r = reference[axis];
        basis.value[axis][0] = (1 - r) * (1 - 2 * r);
        basis.value[axis][1] = 4 * r * (1 - r);
        basis.value[axis][2] = r * (2 * r - 1);
        basis.slope[axis][0] = 4 * r - 3;
        basis.slope[axis][1] = 4 - 8 * r;
        basis.slope[axis][2] = 4 * r - 1;
    }
    return basis;
}

/* Sums offsets from the first point, so that a small cell far from the origin keeps its digits. */
static void combine(const struct sfx_macromesh *mesh, double (*points)[3], const double *along_x,
                    const double *along_y, const double *along_z, double sum[3])
{
    double x = 0, y = 0, z = 0;
    for (int k = 0, p = 0; k < (mesh->dimension == 2 ? 1 : 3); k++)
        for (int j = 0; j < 3; j++)
            for (int i = 0; i < 3; i++, p++) {
                double weight = along_x[i] * (along_y[j] * along_z[k]);
                x += weight * (points[p][0] - points[0][0]);
                y += weight * (points[p][1] - points[0][1]);
                z += weight * (points[p][2] - points[0][2]);
            }
    sum[0] = x;
    sum[1] = y;
    sum[2] = z;
}

void sfx_macromesh_map(const struct sfx_macromesh *mesh, int cell, const double reference[3],
                       double point[3])
{
    struct basis basis = basis_at(mesh->dimension, reference);
    double(*points)[3] = sfx_macromesh_points(mesh, cell);
    combine(mesh, points, basis.value[0], basis.value[1], basis.value[2], point);
    for (int i = 0; i < 3; i++)
        point[i] += points[0][i];
}

double sfx_macromesh_jacobian(const struct sfx_macromesh *mesh, int cell, const double reference[3],
                              double jacobian[3][3])
{
    struct basis basis = basis_at(mesh->dimension, reference);
    double(*points)[3] = sfx_macromesh_points(mesh, cell);
    double u[3], v[3], w[3] = {0, 0, 1};
    combine(mesh, points, basis.slope[0], basis.value[1], basis.value[2], u);
    combine(mesh, points, basis.value[0], basis.slope[1], basis.value[2], v);
    if (mesh->dimension == 3)
        combine(mesh, points, basis.value[0], basis.value[1], basis.slope[2], w);
    for (int i = 0; i < 3; i++) {
        jacobian[i][0] = u[i];
        jacobian[i][1] = v[i];
        jacobian[i][2] = w[i];
    }
    return sfx_determinant(jacobian);
}

void sfx_macroface_reference(int face, const double on_face[2], double reference[3])
{
    int axis = face / 2;
    reference[axis] = face % 2;
    reference[axis == 0 ? 1 : 0] = on_face[0];
    reference[axis == 2 ? 1 : 2] = on_face[1];
}

void sfx_macroface_across(int orientation, const double here[2], double there[2])
{
    bool swap = orientation & SFX_FACE_SWAP;
    double first = here[swap], second = here[!swap];
    there[0] = orientation & SFX_FACE_FLIP_FIRST ? 1 - first : first;
    there[1] = orientation & SFX_FACE_FLIP_SECOND ? 1 - second : second;
}

int sfx_mesh_group_find(const struct sfx_mesh_group *groups, int count, const char *name)
{
    for (int g = 0; g < count; g++)
        if (strcmp(groups[g].name, name) == 0)
            return g;
    char *end = NULL;
    long number = strtol(name, &end, 10);
    for (int g = 0; g < count && end != name && !*end; g++)
        if (groups[g].number == number)
            return g;
    return -1;
}

static void release_groups(struct sfx_mesh_group *groups, int count)
{
    for (int g = 0; g < count; g++)
        free(groups[g].name);
    free(groups);
}

void sfx_macromesh_release(struct sfx_macromesh *mesh)
{
    release_groups(mesh->boundaries, mesh->boundary_count);
    release_groups(mesh->regions, mesh->region_count);
    free(mesh->stored);
    free(mesh->points);
    for (int axis = 0; axis < 3; axis++)
        free(mesh->box.ticks[axis]);
    *mesh = (struct sfx_macromesh){0};
}
