#include "tests/unit/case_fixture.h"

enum {
    WALL,
    INFLOW,
    PERIODIC
};

static int side_type(const struct sfx_settings *settings, const char *side)
{
    return sfx_choice(settings, sfx_boundary_path(settings, side, "type").text);
}

static void values_and_defaults_are_read(void **state)
{
    (void)state;
    struct sfx_settings *settings = read_case(
        "\xEF\xBB\xBF---\r\nSolver: FLOW\r\n\r\nconstants: {n: 8, N: 2*n}\r\n"
        "mesh: {cells: [n, N, 1e6]}\nPhysics: {Body-Force: [pi, -1], scheme: Crank_Nicolson}\n"
        "checkpoint: Off\noutput: {average: {from: 2}}\ntime.step: 0.1\ninitial:\n---\n",
        NULL);
    assert_int_equal(sfx_list_length(settings, "mesh.cells"), 3);
    assert_true(sfx_list(settings, "mesh.cells")[1] == 16);
    assert_true(sfx_list(settings, "physics.body_force")[0] == M_PI);
    assert_int_equal(sfx_choice(settings, "physics.scheme"), 1);
    assert_true(sfx_number(settings, "physics.density") == 0.3);
    assert_false(sfx_given(settings, "physics.density"));
    assert_false(sfx_flag(settings, "checkpoint.enabled"));
    assert_true(sfx_flag(settings, "output.average.enabled"));
    assert_false(sfx_has(settings, "time.cfl"));
    assert_null(sfx_field(settings, "mesh.solid"));
    assert_int_equal(sfx_refuse(settings, "physics.density", "is %d", 1), SFX_BAD_INPUT);
    assert_string_equal(sfx_error_message(), "cases/a.yaml:6: physics.density: is 1");
    sfx_settings_destroy(settings);
}

static void the_most_specific_boundary_governs(void **state)
{
    (void)state;
    struct sfx_settings *settings =
        read_case(FLOW "boundaries:\n  x: periodic\n  XMIN: &in {type: inflow, theta: 1}\n"
                       "  ymax: {<<: *in, theta: 2}\n",
                  NULL);
    assert_int_equal(side_type(settings, "xmin"), INFLOW);
    assert_int_equal(side_type(settings, "xmax"), PERIODIC);
    assert_int_equal(side_type(settings, "ymin"), WALL);
    assert_int_equal(side_type(settings, "ymax"), INFLOW);
    assert_true(sfx_number(settings, "boundaries.ymax.theta") == 2);
    assert_true(sfx_has(settings, "boundaries.x.heat_flux"));
    assert_false(sfx_has(settings, "boundaries.xmin.heat_flux"));
    assert_true(sfx_number(settings, "time.cfl") == 0.5);
    sfx_settings_destroy(settings);

    settings = read_case("solver: plane_wave\nboundaries: {Left-Side: inflow, 7: wall}", NULL);
    assert_int_equal(side_type(settings, "LEFT_side"), INFLOW);
    struct sfx_names entries = sfx_entries_of(settings, "boundaries");
    assert_int_equal(entries.count, 2);
    assert_string_equal(entries.items[1], "7");
    sfx_names_free(&entries);
    sfx_settings_destroy(settings);
}

static void mistakes_name_their_place_and_remedy(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"# nothing\n", "is empty"},
        {"just words", "a.yaml:1: 'just words' is not accepted"},
        {"seed: 1", "solver: this key is missing; expected flow, plane-wave or dg"},
        {"sovler: flow", "did you mean 'solver'?"},
        {"solver: flwo", "did you mean 'flow'?"},
        {"solver: flow", "mesh.cells: this key is missing"},
        {FLOW "physics: {desnity: 1}", "a.yaml:3: physics.desnity: unknown key"},
        {FLOW "physics: {desnity: 1}", "did you mean 'density'?"},
        {FLOW "density: 1", "physics.density"},
        {FLOW "physics: {qqq: 1}", "expected density, body_force or scheme"},
        {FLOW "seed: 1\nSeed: 2", "line 3 and line 4"},
        {FLOW "physics: {density: 2/2}",
         "is 1, which is out of range; expected a number > 0 and < 1"},
        {FLOW "physics: {density: 0,5}", "with a point"},
        {FLOW "physics: {density: }", "an empty value"},
        {FLOW "physics: {body_force: [1]}", "a list of 2 numbers"},
        {FLOW "physics: {body_force: [max(1, 2)]}", "needs quotes"},
        {FLOW "physics: {scheme: eular}", "did you mean 'euler'?"},
        {FLOW "physics: 3", "expected a map"},
        {FLOW "seed: 1.5", "not whole"},
        {FLOW "seed: 1e16", "2^53"},
        {FLOW "seed: x", "'x' cannot be used"},
        {FLOW "mesh.solid: t > 1", "'t' cannot be used"},
        {FLOW "mesh.image: none.png", "cannot read 'cases/none.png'"},
        {FLOW "mesh.image: .", "is a folder"},
        {FLOW "initial: {u: max(0, z)}", "initial.u: 'max(0' ends at a comma"},
        {FLOW "initial:\n  u: x < 1 ? 0 : 1", "needs quotes"},
        {FLOW "initial: {u: x < 1 ? 0 : 1}", "needs quotes"},
        {FLOW "initial:\n\tu: 1", "not tabs"},
        {FLOW "---\nseed: 1", "second YAML document"},
        {FLOW "seed: *a", "no anchor"},
        {FLOW "seed: \xFF", "a.yaml:3: this is not text"},
        {FLOW "time: {steps: 1, end: 2}", "together with time.steps"},
        {FLOW "constants: {pi: 3}", "already has a meaning"},
        {FLOW "constants: {a: b, b: 1}", "'b' is unknown"},
        {FLOW "boundaries: {xmn: wall}", "did you mean 'xmin'?"},
        {FLOW "boundaries: {xmin: {u: 1}}", "boundaries.xmin.type: this key is missing"},
        {FLOW "checkpoint: 5", "true or false"},
    };
    for (int i = 0; i < SFX_COUNT(cases); i++)
        expect_refusal(cases[i][0], NULL, cases[i][1]);
    expect_refusal(FLOW, SET("seed"), "KEY=VALUE");
    expect_refusal(FLOW, SET("time.steps=-1"), "--set time.steps: '-1' is out of range");
    expect_refusal(FLOW, SET("time.stpes="), "did you mean 'steps'?");
    expect_refusal(FLOW, SET("initial.u=x<1 ? 0 : 1"), "needs quotes");
    expect_refusal(FLOW, SET("mesh.cells=[1,"), "--set mesh.cells: not valid YAML");
    expect_refusal(FLOW "boundaries: {x: wall, y: wall}", SET("boundaries.all=periodic"),
                   "would change nothing");
}

static void files_are_told_from_other_things(void **state)
{
    (void)state;
    struct sfx_settings *settings = NULL;
    assert_int_equal(read_path("cases", NULL, &settings), SFX_BAD_INPUT);
    expect_part(sfx_error_message(), "is a folder");
    assert_int_equal(read_path("none.yaml", NULL, &settings), SFX_BAD_INPUT);
    expect_part(sfx_error_message(), "none.yaml: cannot open");

    char utf16[2 * sizeof FLOW] = "\xFF\xFE";
    for (size_t i = 0; i < strlen(FLOW); i++)
        utf16[2 + 2 * i] = FLOW[i];
    write_bytes(case_path, utf16, sizeof utf16);
    assert_int_equal(read_path(case_path, NULL, &settings), SFX_OK);
    sfx_settings_destroy(settings);
}

static void oversized_cases_are_refused(void **state)
{
    (void)state;
    size_t size = (1 << 20) + 1;
    char *text = memset(sfx_alloc(size + 1, 1), '[', size);
    expect_refusal(text, NULL, "limit is 1 MiB");
    text[size / 2] = '\0';
    expect_refusal(text, NULL, "limit is 16 levels");
    free(text);

    text = sfx_format("a0: &a0 {k: 1}\n");
    for (int i = 0; i < 12; i++)
        sfx_append(&text, "a%d: &a%d {p: *a%d, q: *a%d, r: *a%d}\n", i + 1, i + 1, i, i, i);
    expect_refusal(text, NULL, "limit is 2000");
    free(text);
    expect_refusal("a: &a {b: *a}", NULL, "limit is 16 levels");
    expect_refusal("a: &a {<<: *a}", NULL, "limit is 16 levels");
}

static void overrides_take_effect(void **state)
{
    (void)state;
    static const char text[] =
        FLOW "constants: {a: 1, b: 2*a}\nseed: b\ntime: {end: 3, step: 1}\ncheckpoint: false\n"
             "physics: {density: 0.1}\nboundaries: {xmin: inflow, ymin: inflow}\n";
    struct sfx_settings *settings =
        read_case(text, SET("constants.c=4", "constants.a=c+1", "Time.Steps=7",
                            "time.step=", "checkpoint.every=10", "physics={scheme: euler}",
                            "boundaries.xmin.u=0.1", "boundaries.y=wall", "boundaries.all=periodic",
                            "mesh.image=both.png"));
    assert_int_equal(sfx_integer(settings, "seed"), 10);
    assert_int_equal(sfx_integer(settings, "time.steps"), 7);
    assert_false(sfx_has(settings, "time.end") || sfx_has(settings, "time.step"));
    assert_true(sfx_flag(settings, "checkpoint.enabled"));
    assert_false(sfx_given(settings, "physics.density"));
    assert_int_equal(side_type(settings, "xmin"), INFLOW);
    assert_int_equal(side_type(settings, "xmax"), PERIODIC);
    assert_int_equal(side_type(settings, "ymin"), WALL);
    assert_null(strstr(sfx_file(settings, "mesh.image"), "cases/both.png"));
    sfx_settings_destroy(settings);

    settings = read_case(FLOW "mesh.image: both.png", NULL);
    expect_part(sfx_file(settings, "mesh.image"), "/cases/both.png");
    sfx_settings_destroy(settings);
}

static void expect_round_trip(struct sfx_settings *settings)
{
    char *text = sfx_case_format(settings);
    char *identity = sfx_case_identity(settings);
    struct sfx_settings *again = read_case(text, NULL);
    char *text_again = sfx_case_format(again);
    assert_string_equal(text, text_again);
    if (sfx_case_match(again, identity) != SFX_OK)
        fail_msg("%s", sfx_error_message());
    free(text_again);
    free(identity);
    free(text);
    sfx_settings_destroy(again);
    sfx_settings_destroy(settings);
}

static void any_saved_case_reads_back(void **state)
{
    (void)state;
    static char *const choices[] = {"initial.u='x < k ? max(0, z) : -1'",
                                    "mesh.image='rock: #1.png'",
                                    "time.step=1/3",
                                    "boundaries.x={type: inflow, theta: k}",
                                    "boundaries.ymin=periodic",
                                    "checkpoint=no",
                                    "checkpoint.every=1e3",
                                    "output.average={}",
                                    "physics.scheme=crank-nicolson",
                                    "seed=-2^53",
                                    "constants.null=1",
                                    "mesh.solid=\"x<1 &&\\n y>2\""};
    unsigned short seed[3] = {7, 8, 9};
    for (int trial = 0; trial < 50; trial++) {
        char *overrides[SFX_COUNT(choices) + 1] = {0};
        for (int i = 0, count = 0; i < SFX_COUNT(choices); i++)
            if (nrand48(seed) % 2)
                overrides[count++] = choices[i];
        double k = ldexp(erand48(seed) - 0.5, 8 * trial - 200);
        char *text =
            sfx_format(FLOW "constants: {k: %.17g, 'null': 0}\nphysics: {body_force: [k, k/3]}", k);
        struct sfx_settings *settings = read_case(text, overrides);
        sfx_settings_derive(settings, "time.step", 0.25);
        expect_round_trip(settings);
        free(text);
    }
    expect_round_trip(read_case("solver: plane-wave\nboundaries: {7: wall, in let: inflow}", NULL));
}

static void any_damaged_case_is_read_or_refused(void **state)
{
    (void)state;
    static const char letters[] = " \t\n:,.-{}[]()&*!?#'\"x0";
    unsigned short seed[3] = {3, 1, 4};
    for (int trial = 0; trial < 500; trial++) {
        char text[] = FLOW "constants: {a: &v 1}\nboundaries:\n  x: {type: wall, u: a*(y-1)}\n"
                           "  all: inflow\nseed: *v\n";
        for (int i = 0; i < 2; i++) {
            size_t position = (size_t)nrand48(seed) % strlen(text);
            text[position] = letters[(size_t)nrand48(seed) % strlen(letters)];
        }
        write_bytes(case_path, text, strlen(text));
        struct sfx_settings *settings = NULL;
        if (read_path(case_path, NULL, &settings) == SFX_OK)
            sfx_settings_destroy(settings);
        else
            expect_part(sfx_error_message(), case_path);
    }
}

static int match(const char *text, char *const *overrides, const char *identity)
{
    struct sfx_settings *settings = read_case(text, overrides);
    int status = sfx_case_match(settings, identity);
    sfx_settings_destroy(settings);
    return status;
}

static void an_identity_holds_what_shapes_the_state(void **state)
{
    (void)state;
    static const char text[] = FLOW "constants: {a: 1, b: 2}\ninitial: {u: a * x}\n"
                                    "boundaries: {x: periodic}\nmesh.image: both.png\n";
    struct sfx_settings *settings = read_case(text, NULL);
    char *identity = sfx_case_identity(settings);
    sfx_settings_destroy(settings);
    assert_int_equal(
        match(text,
              SET("time.end=9", "constants.b=3", "initial.u=a*X", "mesh.image=both.png",
                  "boundaries={all: periodic, ymin: wall, ymax: wall}"),
              identity),
        SFX_OK);
    assert_int_equal(match(text, SET("physics.density=0.4"), identity), SFX_BAD_INPUT);
    expect_part(sfx_error_message(), "density is 0.4, but the checkpoint was written with 0.3");
    static char *const changes[] = {"constants.a=2", "boundaries.xmax=wall", "mesh.solid=x<1",
                                    "mesh.image=", "time.step=1"};
    for (int i = 0; i < SFX_COUNT(changes); i++)
        assert_int_equal(match(text, SET(changes[i]), identity), SFX_BAD_INPUT);
    assert_int_equal(match("solver: plane-wave", NULL, identity), SFX_BAD_INPUT);
    assert_int_equal(match(text, NULL, "{"), SFX_BAD_INPUT);
    free(identity);

    static const char older[] = "{\"solver\":\"flow\",\"given\":{\"mesh.cells\":\"[4, 4]\"}}";
    assert_int_equal(match(FLOW, SET("physics.density=0.3"), older), SFX_OK);
    assert_int_equal(match(FLOW, SET("physics.density=0.4"), older), SFX_BAD_INPUT);
}

static void a_key_table_prints_as_markdown(void **state)
{
    (void)state;
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    sfx_keys_print(flow_keys, stream);
    fclose(stream);
    expect_part(text, "| `physics.density` | a number > 0 and < 1 | `0.3` | kg | \\|mass\\| |\n");
    expect_part(text, "| `boundaries.NAME.type` | wall, inflow or periodic |");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_and_defaults_are_read),
        cmocka_unit_test(the_most_specific_boundary_governs),
        cmocka_unit_test(mistakes_name_their_place_and_remedy),
        cmocka_unit_test(files_are_told_from_other_things),
        cmocka_unit_test(oversized_cases_are_refused),
        cmocka_unit_test(overrides_take_effect),
        cmocka_unit_test(any_saved_case_reads_back),
        cmocka_unit_test(any_damaged_case_is_read_or_refused),
        cmocka_unit_test(an_identity_holds_what_shapes_the_state),
        cmocka_unit_test(a_key_table_prints_as_markdown),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
