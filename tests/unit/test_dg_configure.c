/* From a case to a macrocell mesh: lists of formulas, regions, names and periodic sides. */
#include "graphs/dg/configure.h"
#include "meshes/gmsh.h"
#include "tests/unit/case_fixture.h"

#define BOX "solver: dg\nmesh:\n  box: {macrocells: [4, 2]}\n"
#define SAMPLE(name) "solver: dg\nmesh:\n  file: " SFX_SOURCE_DIR "/meshes/samples/" name "\n"

static void a_box_has_regions_and_a_map(void **state)
{
    (void)state;
    struct sfx_settings *settings = read_case(
        BOX "  subcells: [2, 3]\n  regions: {1: {degree: [3, 1]}}\nboundaries: {y: periodic}",
        SET("mesh.box.region=x > 0.75", "mesh.box.map=[2*x + y, y]", "mesh.box.size=[1, 3]"));
    struct sfx_space space;
    assert_int_equal(sfx_dg_read_space(settings, &space), SFX_OK);
    assert_int_equal(sfx_space_nodes(&space), 6 * (6 * 9 + 2 * 8));
    assert_int_equal(space.mesh.boundary_count, 2);
    assert_true(space.high[0] == 5 && space.high[1] == 3);
    assert_int_equal(sfx_dg_mesh_hash(&space), 0);
    sfx_space_release(&space);

    char *saved = sfx_case_format(settings), *identity = sfx_case_identity(settings);
    struct sfx_settings *same = read_case(saved, NULL);
    assert_int_equal(sfx_case_match(same, identity), SFX_OK);
    char *const changes[] = {"mesh.box.map=[2*x + y, 2*y]", "mesh.regions.1.degree=2",
                             "mesh.regions.0.subcells=2"};
    for (int i = 0; i < SFX_COUNT(changes); i++) {
        struct sfx_settings *other = read_case(saved, SET(changes[i]));
        assert_int_equal(sfx_case_match(other, identity), SFX_BAD_INPUT);
        sfx_settings_destroy(other);
    }
    free(saved);
    free(identity);
    sfx_settings_destroy(same);
    sfx_settings_destroy(settings);
}

static void boundaries_go_by_name_number_axis_or_all(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {BOX "boundaries: {x: wall, 2: wall}", "boundaries.x.type", "boundaries.2.type"},
        {BOX "boundaries: {XMin: wall}", "boundaries.xmin.type", "boundaries.all.type"},
        {SAMPLE("annulus.msh") "boundaries: {Inner Wall: wall, 7: wall}",
         "boundaries.inner wall.type", "boundaries.7.type"},
    };
    for (int i = 0; i < SFX_COUNT(cases); i++) {
        struct sfx_settings *settings = read_case(cases[i][0], NULL);
        struct sfx_space space;
        assert_int_equal(sfx_dg_read_space(settings, &space), SFX_OK);
        for (int b = 0; b < 2; b++)
            assert_string_equal(sfx_dg_boundary_path(settings, &space, b, "type").text,
                                cases[i][1 + b]);
        sfx_space_release(&space);
        sfx_settings_destroy(settings);
    }
}

static void mistakes_name_their_key(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {BOX, "mesh.degree=[1, 2, 3]", "--set mesh.degree: a list of 3 has the wrong length"},
        {BOX, "mesh.box.map=[x, y, z]", "expected 2 formulas"},
        {BOX, "mesh.box.map=[x, ln(y)]", "mesh.box.map: "},
        {BOX, "mesh.box.map=[(x - 0.4)^2, y]", "mesh.box.map: element 2 is inverted"},
        {BOX, "mesh.box.region=x", "mesh.box.region: the value is 0.125"},
        {BOX, "mesh.box.macrocells=[1e5, 1e5, 1e5]", "does not fit in memory"},
        {BOX, "mesh.subcells=60000", "mesh.subcells: the box does not fit in memory"},
        {BOX, "mesh.regions.0.subcells=60000", "nodes; the limit is"},
        {BOX, "mesh.regions.core.degree=1", "no region 'core'; it has untagged (0)"},
        {BOX, "boundaries.xmin=periodic", "xmax is not periodic"},
        {BOX "boundaries: {z: periodic}", NULL, "a.yaml:4: boundaries.z: the mesh has no boundary"},
        {BOX "boundaries: {xmin: wall, 1: wall}", NULL, "the same boundary as 'xmin'"},
        {BOX "boundaries: {x: {type: periodic, f: 1}}", NULL, "x.f: a periodic boundary takes no"},
        {BOX "boundaries: {x: periodic}", "mesh.box.map=[x*(1 + y), y]", "translates"},
        {SAMPLE("annulus.msh"), "boundaries.inner_wall=wall", "did you mean 'inner wall'?"},
        {SAMPLE("annulus.msh"), "boundaries.x=periodic", "no periodic faces; in Gmsh"},
        {SAMPLE("channel.msh"), "boundaries.floor=periodic", "no partner for the boundary floor"},
    };
    for (int i = 0; i < SFX_COUNT(cases); i++) {
        struct sfx_settings *settings = read_case(cases[i][0], SET((char *)cases[i][1]));
        struct sfx_space space;
        if (sfx_dg_read_space(settings, &space) != SFX_BAD_INPUT)
            fail_msg("accepted, without '%s'", cases[i][2]);
        expect_part(sfx_error_message(), cases[i][2]);
        sfx_settings_destroy(settings);
    }
    expect_refusal(BOX "boundaries: {wall.1: wall}", NULL, "write a dot in a name as");
    expect_refusal("solver: dg", NULL, "or mesh.file instead");
    expect_refusal(BOX, SET("mesh.box.map=[x, [y]]"),
                   "is not a formula; expected a list of 2 to 3");
    expect_refusal(BOX, SET("mesh.box.map=[x, t]"), "mesh.box.map");
}

static uint64_t hash_with_line_ends(const char *path, const char *line_end)
{
    char *text = NULL, line[512];
    FILE *stream = fopen(path, "r");
    while (fgets(line, sizeof line, stream))
        sfx_append(&text, "%.*s%s", (int)strcspn(line, "\n"), line, line_end);
    fclose(stream);
    struct sfx_space space = {0};
    assert_int_equal(text ? sfx_gmsh_parse(&space.mesh, text, strlen(text)) : -1, SFX_OK);
    uint64_t hash = sfx_dg_mesh_hash(&space);
    sfx_space_release(&space);
    free(text);
    return hash;
}

static void the_hash_ignores_line_ends(void **state)
{
    (void)state;
    const char *annulus = SFX_SOURCE_DIR "/meshes/samples/annulus.msh";
    const char *channel = SFX_SOURCE_DIR "/meshes/samples/channel.msh";
    assert_true(hash_with_line_ends(annulus, "\n") == hash_with_line_ends(annulus, "\r\n"));
    assert_true(hash_with_line_ends(annulus, "\n") == hash_with_line_ends(annulus, "\r"));
    assert_true(hash_with_line_ends(annulus, "\n") != hash_with_line_ends(channel, "\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_has_regions_and_a_map),
        cmocka_unit_test(boundaries_go_by_name_number_axis_or_all),
        cmocka_unit_test(mistakes_name_their_key),
        cmocka_unit_test(the_hash_ignores_line_ends),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
