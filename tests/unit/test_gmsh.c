/* The Gmsh reader. STARFLUX_FUZZ_SECONDS lengthens the fuzzing. */
#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"
#include "meshes/gmsh.h"
#include "tests/unit/macromesh_checks.h"

#define SAMPLES SFX_SOURCE_DIR "/meshes/samples/"
#define FORMAT "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n"
#define NODES                                                                                      \
    FORMAT "$Nodes\n6\n1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 0\n5 .2 .2 0\n6 1 1 1\n$EndNodes\n"
#define ONE(element) NODES "$Elements\n1\n" element "\n$EndElements\n"

static const char *const samples[] = {SAMPLES "channel.msh", SAMPLES "channel-binary.msh",
                                      SAMPLES "channel-22.msh", SAMPLES "channel-22-binary.msh",
                                      SAMPLES "annulus.msh"};

enum {
    ROOM = 1 << 15
};

static size_t load(const char *path, char bytes[ROOM])
{
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    size_t size = fread(bytes, 1, ROOM, stream);
    fclose(stream);
    assert_in_range(size, 1, ROOM - 1);
    return size;
}

/* From a copy of the exact size, so that a sanitizer sees any read beyond it. */
static int parse(struct sfx_macromesh *mesh, const char *bytes, size_t size)
{
    char *copy = memcpy(sfx_alloc(size + 1, 1), bytes, size);
    int status = sfx_gmsh_parse(mesh, copy, size);
    free(copy);
    return status;
}

static size_t draw(uint64_t *key, size_t count)
{
    *key = sfx_key(*key, 0);
    return *key % SFX_MAX(count, 1);
}

static void the_four_formats_give_one_periodic_mesh(void **state)
{
    (void)state;
    struct sfx_macromesh first, mesh;
    assert_ok(sfx_gmsh_read(&first, samples[0]));
    for (int s = 0; s < 4; s++) {
        assert_ok(sfx_gmsh_read(&mesh, samples[s]));
        assert_int_equal(mesh.cell_count, 8);
        assert_int_equal(check_faces(&mesh), 8);
        assert_near(volume(&mesh), 2, 1e-12);
        assert_int_equal(mesh.region_count, 1);
        assert_string_equal(mesh.regions[0].name, "fluid");
        assert_int_equal(mesh.boundary_count, 2);
        assert_string_equal(mesh.boundaries[0].name, "untagged");
        assert_string_equal(mesh.boundaries[1].name, "floor");
        for (int i = 0; i < 8 * 27 * 3; i++)
            assert_near(mesh.points[i / 3][i % 3], first.points[i / 3][i % 3], 1e-14);
        for (int id = 0; id < 8 * 6; id++) {
            struct sfx_macroface face = sfx_macroface_of(&mesh, id / 6, id % 6);
            assert_int_equal(face.neighbour, sfx_macroface_of(&first, id / 6, id % 6).neighbour);
            assert_int_equal(face.boundary, sfx_macroface_of(&first, id / 6, id % 6).boundary);
            assert_true(sfx_macrocell_is_affine(&mesh, id / 6));
        }
        sfx_macromesh_release(&mesh);
    }
    sfx_macromesh_release(&first);
}

static void the_annulus_is_curved_and_named(void **state)
{
    (void)state;
    struct sfx_macromesh mesh;
    assert_ok(sfx_gmsh_read(&mesh, SAMPLES "annulus.msh"));
    assert_int_equal(check_faces(&mesh), 16);
    assert_near(volume(&mesh), 3 * M_PI, 1e-2);
    assert_false(sfx_macrocell_is_affine(&mesh, 0));
    assert_string_equal(mesh.boundaries[0].name, "inner wall");
    assert_string_equal(mesh.boundaries[1].name, "7");
    sfx_macromesh_release(&mesh);
}

static void the_pipe_is_curved_and_the_inclusion_has_regions(void **state)
{
    (void)state;
    struct sfx_macromesh mesh;
    assert_ok(sfx_gmsh_read(&mesh, SAMPLES "pipe.msh"));
    assert_int_equal(check_faces(&mesh), 26);
    assert_near(volume(&mesh), M_PI * M_PI / 4, 0.04);
    assert_int_equal(mesh.boundary_count, 3);
    assert_string_equal(mesh.boundaries[2].name, "wall");
    sfx_macromesh_release(&mesh);

    assert_ok(sfx_gmsh_read(&mesh, SAMPLES "inclusion.msh"));
    assert_int_equal(check_faces(&mesh), 16);
    assert_near(volume(&mesh), 4, 1e-12);
    assert_int_equal(mesh.region_count, 2);
    assert_string_equal(mesh.regions[0].name, "core");
    sfx_macromesh_release(&mesh);
}

static void parametric_nodes_are_nodes(void **state)
{
    (void)state;
    static const char text[] = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$ParametricNodes\n4\n"
                               "1 0 0 0 0 1\n2 2 0 0 1 1 0.5\n3 2 1 0 2 1 0.5 0.5\n4 0 1 0 3 1\n"
                               "$EndParametricNodes\n$Elements\n1\n1 3 0 1 2 3 4\n$EndElements\n";
    struct sfx_macromesh mesh;
    assert_ok(sfx_gmsh_parse(&mesh, text, strlen(text)));
    assert_near(volume(&mesh), 2, 1e-14);
    sfx_macromesh_release(&mesh);
}

/* Elements with the places of their nodes along x, y and z, from Gmsh's manual. */
static const char *const quadrilateral[3] = {"022012101", "002201211", "000000000"};
static const char *const hexahedron[3] = {
    "022002201002212010211102111", "002200220101022201121011211", "000022220010101122220111121"};
static const struct kind {
    int type, dimension, nodes;
} kinds[] = {{3, 2, 4}, {16, 2, 8}, {10, 2, 9}, {5, 3, 8}, {17, 3, 20}, {12, 3, 27}};

static long sparse_tag(int node)
{
    return 1 + node * 31 % 125 * 1000000007L;
}

/* One of 2^dimension cells on 5^3 nodes, under a random symmetry of the cube. */
static void write_element(FILE *out, const struct kind *kind, int cell, uint64_t *key)
{
    const char *const *places = kind->dimension == 2 ? quadrilateral : hexahedron;
    size_t turn = draw(key, 3), backwards = draw(key, 2), flips = draw(key, 8);
    fprintf(out, "%d %d 0", cell + 1, kind->type);
    for (int k = 0; k < kind->nodes; k++) {
        int node = 0;
        for (int axis = 0, stride = 1; axis < kind->dimension; axis++, stride *= 5) {
            int place = places[(turn + (backwards ? 2 - axis : axis)) % kind->dimension][k] - '0';
            node += stride * (2 * (cell >> axis & 1) + (flips >> axis & 1 ? 2 - place : place));
        }
        fprintf(out, " %ld", sparse_tag(node));
    }
    fputs("\r\n", out);
}

/* The unit square or cube, with y stretched by 1 + x, or by 1 + x^2 where there are edge nodes. */
static char *shuffled_mesh(const struct kind *kind, uint64_t key, size_t *size)
{
    char *text = NULL;
    FILE *out = open_memstream(&text, size);
    fputs("$MeshFormat\r\n2.2 0 8\r\n$EndMeshFormat\r\n$Other\r\n$Nodes\r\n$EndOther\r\n", out);
    fputs("$Nodes\r\n125\r\n", out);
    int cells = 1 << kind->dimension;
    for (int node = 0; node < 125; node++) {
        int i = node % 5, j = node / 5 % 5, k = node / 25;
        double x = i / 4.0, y = j / 4.0 * (1 + (kind->nodes > cells ? x * x : x));
        fprintf(out, "%ld %.17g %.17g %.17g\r\n", sparse_tag(node), x, y, k / 4.0);
    }
    fprintf(out, "$EndNodes\r\n$Elements\r\n%d\r\n", cells);
    for (int cell = 0; cell < cells; cell++)
        write_element(out, kind, cell, &key);
    fputs("$EndElements\r\n", out);
    fclose(out);
    return text;
}

static void any_numbering_gives_the_same_shape(void **state)
{
    (void)state;
    for (int seed = 0; seed < 600; seed++) {
        const struct kind *kind = &kinds[seed % SFX_COUNT(kinds)];
        size_t size = 0;
        char *text = shuffled_mesh(kind, seed, &size);
        struct sfx_macromesh mesh;
        assert_ok(parse(&mesh, text, size));
        assert_int_equal(check_faces(&mesh), kind->dimension == 2 ? 8 : 24);
        assert_near(volume(&mesh), kind->nodes > 1 << kind->dimension ? 4.0 / 3 : 1.5, 1e-13);
        sfx_macromesh_release(&mesh);
        free(text);
    }
}

static void listed_pairs_of_nodes_join_untagged_sides(void **state)
{
    (void)state;
    const char text[] = ONE("7 3 0 1 2 3 4") "$Periodic\n1\n1 2 4\n2\n2 1\n3 4\n$EndPeriodic\n";
    struct sfx_macromesh mesh;
    assert_ok(parse(&mesh, text, strlen(text)));
    assert_int_equal(check_faces(&mesh), 2);
    assert_true(sfx_macroface_of(&mesh, 0, 0).periodic);
    sfx_macromesh_release(&mesh);
}

static void public_meshes_read(void **state)
{
    (void)state;
    glob_t found;
    if (glob(SFX_SOURCE_DIR "/../shared/data/meshes/*.msh", 0, NULL, &found) != 0)
        skip();
    for (size_t m = 0; m < found.gl_pathc; m++) {
        struct sfx_macromesh mesh;
        assert_ok(sfx_gmsh_read(&mesh, found.gl_pathv[m]));
        assert_true(check_faces(&mesh) > 0);
        assert_true(volume(&mesh) > 0);
        sfx_macromesh_release(&mesh);
    }
    globfree(&found);
}

static void bad_files_are_refused_by_element_or_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "not a Gmsh mesh"},
        {"$MeshFormat\n4 0 8\n", "line 2: MSH 4 is not supported"},
        {FORMAT "$Nodes\n99999999999\n", "line 5: the rest of the file cannot hold"},
        {FORMAT "$Nodes\n1\n1 0 zero 0\n", "line 6: expected a number"},
        {FORMAT "$Nodes\n1\n1 0.000 0.0", "line 6: the file is truncated"},
        {FORMAT "$PartitionedEntities\n", "partitioned"},
        {NODES, "without elements"},
        {ONE("7 1 0 1 2"), "no quadrilaterals or hexahedra"},
        {ONE("7 2 0 1 2 3"), "element 7 is a triangle"},
        {ONE("7 4 0 1 2 3 6"), "element 7 is a tetrahedron"},
        {ONE("7 6 0 1 2 3 4 5 6"), "element 7 is a prism"},
        {ONE("7 4 0 1 2 3 6"), "SubdivisionAlgorithm"},
        {ONE("7 36 0 1 2 3 4"), "element 7 has the unsupported type 36"},
        {ONE("7 3 0 1 2 3 9"), "element 7 has node 9"},
        {ONE("7 3 0 1 2 5 4"), "element 7 is inverted"},
        {ONE("7 3 0 1 2 3 3"), "element 7 is collapsed"},
        {ONE("7 3 0 1 2 6 4"), "element 7 is not in a plane"},
        {ONE("7 3 0 1 2 3 4") "$Periodic\n1\n1 2 4\n2\n2 1\n3 5\n$EndPeriodic\n", "no partner"},
        {ONE("7 3 0 1 2 3 4") "$Periodic\n1\n1 2 4\n0\n$EndPeriodic\n", "cover no face"},
    };
    struct sfx_macromesh mesh;
    for (int c = 0; c < SFX_COUNT(cases); c++)
        assert_refused(parse(&mesh, cases[c][0], strlen(cases[c][0])), cases[c][1]);
    assert_refused(sfx_gmsh_read(&mesh, SAMPLES "absent.msh"), "absent.msh");
}

static void truncated_samples_are_refused(void **state)
{
    (void)state;
    char bytes[ROOM];
    struct sfx_macromesh mesh;
    for (int s = 0; s < SFX_COUNT(samples); s++) {
        size_t size = load(samples[s], bytes);
        /* A cut next to a section's name may leave a whole file. */
        for (size_t cut = 20; cut < size; cut += 23)
            if (!memchr(bytes + cut - 14, '$', 14))
                assert_refused(parse(&mesh, bytes, cut), "truncated");
    }
}

static void mutate(char *bytes, size_t size, uint64_t *key)
{
    size_t at = draw(key, size), from = draw(key, size), length = draw(key, 40);
    switch (draw(key, 4)) {
    case 0:
        bytes[at] = (char)draw(key, 256);
        break;
    case 1:
        bytes[at] = "0123456789 -\ne"[draw(key, 14)];
        break;
    case 2:
        bytes[at] = (char)(bytes[at] ^ 1 << draw(key, 3));
        break;
    default:
        memmove(bytes + at, bytes + from, SFX_MIN(length, size - SFX_MAX(at, from)));
    }
}

static void mutated_samples_read_or_are_refused(void **state)
{
    (void)state;
    const char *seconds = getenv("STARFLUX_FUZZ_SECONDS");
    double end = sfx_wall_seconds() + (seconds ? strtod(seconds, NULL) : 0);
    char bytes[ROOM];
    for (uint64_t seed = 0; seed < 3000 || sfx_wall_seconds() < end; seed++) {
        uint64_t key = seed;
        size_t size = load(samples[seed % SFX_COUNT(samples)], bytes);
        for (size_t left = 1 + draw(&key, 3); left > 0; left--)
            mutate(bytes, size, &key);
        struct sfx_macromesh mesh;
        int status = parse(&mesh, bytes, size);
        assert_int_equal(status, mesh.cell_count > 0 ? SFX_OK : SFX_BAD_INPUT);
        sfx_macromesh_release(&mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_four_formats_give_one_periodic_mesh),
        cmocka_unit_test(the_annulus_is_curved_and_named),
        cmocka_unit_test(parametric_nodes_are_nodes),
        cmocka_unit_test(the_pipe_is_curved_and_the_inclusion_has_regions),
        cmocka_unit_test(any_numbering_gives_the_same_shape),
        cmocka_unit_test(listed_pairs_of_nodes_join_untagged_sides),
        cmocka_unit_test(public_meshes_read),
        cmocka_unit_test(bad_files_are_refused_by_element_or_line),
        cmocka_unit_test(truncated_samples_are_refused),
        cmocka_unit_test(mutated_samples_read_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
