/* What every macrocell mesh must satisfy. Include after cmocka. */
#ifndef SFX_TESTS_UNIT_MACROMESH_CHECKS_H
#define SFX_TESTS_UNIT_MACROMESH_CHECKS_H

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "meshes/macromesh.h"

static inline void assert_ok(int status)
{
    if (status != SFX_OK)
        fail_msg("%s", sfx_error_message());
}

static inline void assert_refused(int status, const char *words)
{
    assert_int_equal(status, SFX_BAD_INPUT);
    if (!strstr(sfx_error_message(), words))
        fail_msg("'%s' lacks '%s'", sfx_error_message(), words);
}

static inline void assert_near(double value, double expected, double tolerance)
{
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("%.17g is not %.17g", value, expected);
}

/* Three Gauss points are exact: the determinant has degree 5 in each coordinate. */
static inline double volume(const struct sfx_macromesh *mesh)
{
    const double at[3] = {0.5 - sqrt(0.15), 0.5, 0.5 + sqrt(0.15)};
    const double weights[3] = {5.0 / 18, 8.0 / 18, 5.0 / 18};
    double sum = 0, jacobian[3][3];
    for (int c = 0; c < mesh->cell_count; c++)
        for (int p = 0; p < 27; p++) {
            double reference[3] = {at[p % 3], at[p / 3 % 3], at[p / 9]};
            double determinant = sfx_macromesh_jacobian(mesh, c, reference, jacobian);
            assert_true(determinant > 0);
            sum += weights[p % 3] * weights[p / 3 % 3] * weights[p / 9] * determinant;
        }
    return sum;
}

/* From a point of a face to the same point as the neighbour sees it. */
static inline void face_gap(const struct sfx_macromesh *mesh, int cell, int f, double s, double t,
                            double gap[3])
{
    struct sfx_macroface face = sfx_macroface_of(mesh, cell, f);
    double here[2] = {s, mesh->dimension == 3 ? t : 0}, there[2], reference[3], point[3];
    sfx_macroface_reference(f, here, reference);
    sfx_macromesh_map(mesh, cell, reference, point);
    sfx_macroface_across(face.orientation, here, there);
    sfx_macroface_reference(face.neighbour_face, there, reference);
    sfx_macromesh_map(mesh, face.neighbour, reference, gap);
    for (int i = 0; i < 3; i++)
        gap[i] -= point[i];
}

/* Shared faces coincide, and periodic ones differ by a translation. */
static inline void check_face(const struct sfx_macromesh *mesh, int cell, int f)
{
    struct sfx_macroface face = sfx_macroface_of(mesh, cell, f);
    if (face.neighbour < 0) {
        assert_in_range(face.boundary, 0, mesh->boundary_count - 1);
        return;
    }
    struct sfx_macroface back = sfx_macroface_of(mesh, face.neighbour, face.neighbour_face);
    assert_int_equal(back.neighbour, cell);
    assert_int_equal(back.neighbour_face, f);
    assert_int_equal(face.boundary, -1);
    double gap[3], shift[3];
    face_gap(mesh, cell, f, 0.13, 0.71, gap);
    face_gap(mesh, cell, f, 0.5, 0.5, shift);
    for (int i = 0; i < 3; i++)
        assert_near(gap[i], face.periodic ? shift[i] : 0, 1e-10);
}

/* Checks every face, and returns how many are on a boundary. */
static inline int check_faces(const struct sfx_macromesh *mesh)
{
    int count = 0;
    for (int c = 0; c < mesh->cell_count; c++)
        for (int f = 0; f < 2 * mesh->dimension; f++) {
            check_face(mesh, c, f);
            count += sfx_macroface_of(mesh, c, f).neighbour < 0;
        }
    return count;
}

#endif
