/* The built-in box, and the maps of macrocells. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/unit/macromesh_checks.h"

static int region_zero(void *context, const double centre[3])
{
    (void)context;
    (void)centre;
    return 0;
}

/* A box with regions is stored, and connected like a mesh from a file. */
static void check_against_stored(const struct sfx_macromesh *mesh, struct sfx_macrobox box)
{
    struct sfx_macromesh other;
    box.region = region_zero;
    assert_ok(sfx_macromesh_box(&other, &box));
    assert_true(other.stored && !mesh->stored);
    assert_string_equal(mesh->regions->name, other.regions->name);
    for (int b = 0; b < other.boundary_count; b++) {
        assert_string_equal(mesh->boundaries[b].name, other.boundaries[b].name);
        assert_int_equal(mesh->boundaries[b].number, other.boundaries[b].number);
    }
    for (int c = 0; c < other.cell_count; c++) {
        assert_memory_equal(sfx_macromesh_points(mesh, c), sfx_macromesh_points(&other, c),
                            sfx_macrocell_point_count(box.dimension) * sizeof(double[3]));
        for (int f = 0; f < 2 * box.dimension; f++) {
            struct sfx_macroface own = sfx_macroface_of(mesh, c, f);
            struct sfx_macroface stored = sfx_macroface_of(&other, c, f);
            assert_true(own.neighbour == stored.neighbour && own.boundary == stored.boundary &&
                        own.neighbour_face == stored.neighbour_face &&
                        own.orientation == stored.orientation && own.periodic == stored.periodic);
        }
    }
    sfx_macromesh_release(&other);
}

static void check_box(const struct sfx_macrobox *box)
{
    struct sfx_macromesh mesh;
    assert_ok(sfx_macromesh_box(&mesh, box));
    int open_faces = 0, sides = 0;
    for (int axis = 0; axis < box->dimension; axis++)
        if (!box->periodic[axis]) {
            open_faces += 2 * mesh.cell_count / box->cells[axis];
            sides += 2;
        }
    assert_int_equal(check_faces(&mesh), open_faces);
    assert_int_equal(mesh.boundary_count, sides);
    assert_near(volume(&mesh), box->dimension == 2 ? 6 : 24, 1e-12);
    for (int c = 0; c < mesh.cell_count; c++)
        assert_true(sfx_macrocell_is_affine(&mesh, c));
    check_against_stored(&mesh, *box);
    sfx_macromesh_release(&mesh);
}

static void small_boxes_connect_with_any_periodic_axes(void **state)
{
    (void)state;
    for (int dimension = 2; dimension <= 3; dimension++)
        for (int counts = 0; counts < 27; counts++)
            for (int axes = 0; axes < 8; axes++)
                check_box(&(struct sfx_macrobox){
                    .dimension = dimension,
                    .cells = {1 + counts % 3, 1 + counts / 3 % 3, 1 + counts / 9},
                    .origin = {-1, 5, 0.1},
                    .size = {2, 3, 4},
                    .periodic = {axes & 1, axes & 2, axes & 4},
                });
}

/* From angle and radius, which is left-handed. */
static void polar(void *context, double point[3])
{
    (void)context;
    double angle = point[0], radius = point[1];
    point[0] = radius * cos(angle);
    point[1] = radius * sin(angle);
}

static void a_mirrored_curved_box_keeps_its_volume_and_names(void **state)
{
    (void)state;
    struct sfx_macrobox box = {3, {8, 2, 2}, {0, 1, 0}, {M_PI / 2, 1, 2}, .map = polar};
    struct sfx_macromesh mesh;
    assert_ok(sfx_macromesh_box(&mesh, &box));
    check_faces(&mesh);
    assert_near(volume(&mesh), 1.5 * M_PI, 1e-4);
    assert_false(sfx_macrocell_is_affine(&mesh, 0));
    assert_string_equal(mesh.boundaries[sfx_macroface_of(&mesh, 0, 1).boundary].name, "xmin");
    assert_int_equal(sfx_mesh_group_find(mesh.boundaries, 6, "zmax"), 5);
    assert_int_equal(sfx_mesh_group_find(mesh.boundaries, 6, "3"), 2);
    assert_int_equal(sfx_mesh_group_find(mesh.boundaries, 6, "3rd"), -1);
    sfx_macromesh_release(&mesh);
}

static void fold(void *context, double point[3])
{
    point[0] = pow(point[0] - *(double *)context, 2);
}

static void bad_boxes_are_refused(void **state)
{
    (void)state;
    struct sfx_macromesh mesh;
    double crease = 1.2;
    struct sfx_macrobox box = {2, {3, 1}, {0}, {3, 1}, .map = fold, .context = &crease};
    assert_refused(sfx_macromesh_box(&mesh, &box), "element 2 is inverted");
    crease = 1.5;
    assert_refused(sfx_macromesh_box(&mesh, &box), "element 2 is flat");
    crease = 1;
    assert_refused(sfx_macromesh_box(&mesh, &box), "elements 1 and 2 overlap");
    box.cells[0] = box.cells[1] = 1 << 20;
    assert_refused(sfx_macromesh_box(&mesh, &box), "at most");
    box.size[1] = 0;
    assert_refused(sfx_macromesh_box(&mesh, &box), "size in y");
    assert_null(mesh.stored);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_boxes_connect_with_any_periodic_axes),
        cmocka_unit_test(a_mirrored_curved_box_keeps_its_volume_and_names),
        cmocka_unit_test(bad_boxes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
