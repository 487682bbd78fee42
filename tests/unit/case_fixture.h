/* A small solver's keys, and cases for it in a temporary folder. */
#ifndef SFX_TESTS_CASE_FIXTURE_H
#define SFX_TESTS_CASE_FIXTURE_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#include "base/memory.h"
#include "base/scratch.h"
#include "base/text.h"
#include "graphs/dg/configure.h"
#include "src/case/case.h"

#define FLOW "solver: flow\nmesh: {cells: [4, 4]}\n"
#define SET(...) ((char *const[]){__VA_ARGS__, NULL})

static const struct sfx_key common_keys[] = {
    {"seed", SFX_KEY_INTEGER, .fallback = "0"},
    {"time.steps", SFX_KEY_INTEGER, .min = 0, .max = INFINITY, .excludes = "time.end",
     .flags = SFX_KEY_RESTART_FREE},
    {"time.end", SFX_KEY_NUMBER, .flags = SFX_KEY_RESTART_FREE},
    {"time.step", SFX_KEY_NUMBER, .excludes = "time.cfl"},
    {"time.cfl", SFX_KEY_NUMBER, .fallback = "0.9"},
    {"checkpoint.enabled", SFX_KEY_FLAG, .fallback = "true", .flags = SFX_KEY_SHORTHAND},
    {"checkpoint.every", SFX_KEY_INTEGER, .flags = SFX_KEY_RESTART_FREE},
    {"output.average.enabled", SFX_KEY_FLAG, .fallback = "false", .flags = SFX_KEY_SHORTHAND},
    {"output.average.from", SFX_KEY_NUMBER, .fallback = "0"},
    {0},
};

static const struct sfx_key flow_keys[] = {
    {"mesh.cells", SFX_KEY_INTEGER, 3, .min_length = 2, .min = 1, .max = 1e6,
     .flags = SFX_KEY_REQUIRED},
    {"mesh.image", SFX_KEY_FILE, .help = "dark is solid"},
    {"mesh.solid", SFX_KEY_FIELD, .variables = SFX_USES_X | SFX_USES_Y},
    {"physics.density", SFX_KEY_NUMBER, .fallback = "0.3", .min = 0, .max = 1,
     .flags = SFX_KEY_ABOVE_MIN | SFX_KEY_BELOW_MAX, .unit = "kg", .help = "|mass|"},
    {"physics.body_force", SFX_KEY_NUMBER, 2, .fallback = "[0, 0]"},
    {"physics.scheme", SFX_KEY_CHOICE, .choices = "euler|crank-nicolson", .fallback = "euler"},
    {"boundaries.*.type", SFX_KEY_CHOICE, .choices = "wall|inflow|periodic", .fallback = "wall",
     .flags = SFX_KEY_SHORTHAND},
    {"boundaries.*.u", SFX_KEY_FIELD, .fallback = NULL},
    {"boundaries.*.theta", SFX_KEY_NUMBER, .excludes = "boundaries.*.heat_flux"},
    {"boundaries.*.heat_flux", SFX_KEY_NUMBER, .fallback = "0"},
    {"initial.u", SFX_KEY_FIELD, .fallback = "0"},
    {"time.cfl", SFX_KEY_NUMBER, .fallback = "0.5"},
    {0},
};

static const struct sfx_key wave_keys[] = {
    {"boundaries.*.type", SFX_KEY_CHOICE, .choices = "wall|inflow", .flags = SFX_KEY_SHORTHAND},
    {"boundaries.*.f", SFX_KEY_FIELD, .fallback = "0"},
    {0},
};

static const struct sfx_key dg_keys[] = {
    SFX_DG_MESH_KEYS,
    {"boundaries.*.type", SFX_KEY_CHOICE, .choices = "periodic|wall", .flags = SFX_KEY_SHORTHAND},
    {"boundaries.*.f", SFX_KEY_FIELD, .fallback = "0"},
    {0},
};

static const struct sfx_schema dg = {"dg", dg_keys, NULL};
static const struct sfx_schema flow = {"flow", flow_keys, "xmin|xmax|ymin|ymax|x|y|all"};
static const struct sfx_schema wave = {"plane-wave", wave_keys, NULL};
static const char case_path[] = "cases/a.yaml";
static char *folder;

static void write_bytes(const char *path, const char *bytes, size_t size)
{
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    fclose(stream);
}

static int enter_folder(void **state)
{
    (void)state;
    folder = sfx_format("%s/starflux-case-XXXXXX", sfx_scratch_parent());
    if (!mkdtemp(folder) || chdir(folder) != 0 || mkdir("cases", 0700) != 0)
        return -1;
    write_bytes("cases/rock: #1.png", "", 0);
    write_bytes("cases/both.png", "", 0);
    write_bytes("both.png", "", 0);
    return 0;
}

static int remove_folder(void **state)
{
    (void)state;
    const char *paths[] = {
        "cases/rock: #1.png", "cases/both.png", "both.png", case_path, "cases", folder};
    for (int i = 0; i < SFX_COUNT(paths); i++)
        remove(paths[i]);
    free(folder);
    return 0;
}

static int read_path(const char *path, char *const *overrides, struct sfx_settings **settings)
{
    static const struct sfx_schema *const schemas[] = {&flow, &wave, &dg};
    struct sfx_case_request request = {path,        overrides, 0,
                                       common_keys, schemas,   SFX_COUNT(schemas)};
    while (overrides && overrides[request.override_count])
        request.override_count++;
    int solver = -1;
    return sfx_case_read(&request, &solver, settings);
}

static struct sfx_settings *read_case(const char *text, char *const *overrides)
{
    struct sfx_settings *settings = NULL;
    write_bytes(case_path, text, strlen(text));
    if (read_path(case_path, overrides, &settings) != SFX_OK)
        fail_msg("%s\nin:\n%s", sfx_error_message(), text);
    return settings;
}

static void expect_part(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("'%s' is not in: %s", part, text);
}

static void expect_refusal(const char *text, char *const *overrides, const char *part)
{
    struct sfx_settings *settings = NULL;
    write_bytes(case_path, text, strlen(text));
    if (read_path(case_path, overrides, &settings) != SFX_BAD_INPUT)
        fail_msg("accepted, without '%s':\n%s", part, text);
    expect_part(sfx_error_message(), part);
}

#endif
