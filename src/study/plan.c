/* From the options and the case to the plan of a study. */
#include <inttypes.h>
#include <math.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "base/divisor.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/settings_store.h"
#include "graphs/solver.h"
#include "src/case/case.h"
#include "src/run/keys.h"
#include "src/study/parts.h"
#include "src/study/process.h"

enum {
    DEFAULT_STEPS = 100,
    MOST_POINTS = 2000
};

int sfx_point_resources(const json_t *point)
{
    return sfx_json_count(point, "ranks") * SFX_MAX(sfx_json_count(point, "workers"), 1);
}

const json_t *sfx_point_pilot(const json_t *plan, const json_t *point)
{
    SFX_EACH (other, sfx_study_points(plan))
        if (sfx_json_agree(other, point, "device"))
            return other;
    return point;
}

static int read_case(const char *path, const json_t *overrides, struct sfx_settings **settings)
{
    const struct sfx_schema **schemas =
        sfx_alloc(sfx_solver_type_count, sizeof(struct sfx_schema *));
    for (int i = 0; i < sfx_solver_type_count; i++)
        schemas[i] = &sfx_solver_types[i]->schema;
    int count = (int)json_array_size(overrides);
    char **texts = sfx_alloc(count, sizeof(char *));
    for (int i = 0; i < count; i++)
        texts[i] = (char *)json_string_value(json_array_get(overrides, i));
    struct sfx_case_request request = {
        path, texts, count, sfx_common_keys, schemas, sfx_solver_type_count};
    int solver;
    int status = sfx_case_read(&request, &solver, settings);
    free(texts);
    free(schemas);
    return status;
}

/* Gives the overrides of the study: no output unless the user asks, and a fixed step count. */
static int read_timed_case(const struct sfx_study_options *options, json_t *overrides,
                           struct sfx_settings **settings)
{
    sfx_add_word(overrides, "output.fields=false");
    sfx_add_word(overrides, "checkpoint=false");
    json_array_extend(overrides, options->overrides);
    if (options->steps == 0) {
        SFX_TRY(read_case(options->operand, overrides, settings));
        if (sfx_has(*settings, "time.steps"))
            return sfx_integer(*settings, "time.steps") > 0
                       ? SFX_OK
                       : sfx_refuse(*settings, "time.steps", "a study needs a step to time");
        sfx_settings_destroy(*settings);
    }
    sfx_add_word(overrides, "time.end=null");
    sfx_add_word(overrides, "time.steps=%d", options->steps ? options->steps : DEFAULT_STEPS);
    return read_case(options->operand, overrides, settings);
}

static uint64_t hash_file(const char *path)
{
    FILE *file = fopen(path, "rbe");
    uint64_t hash = 0;
    for (uint64_t first = 0; file && !feof(file) && !ferror(file); first += 1024) {
        uint32_t words[1024] = {0};
        size_t bytes = fread(words, 1, sizeof words, file);
        hash += sfx_hash_words(bytes, first, words, SFX_COUNT(words));
    }
    if (file)
        fclose(file);
    return hash;
}

static void describe_case(const struct sfx_settings *settings, json_t *plan)
{
    json_t *files = json_object();
    json_t *pinned = json_array();
    for (int i = 0; i < settings->count; i++) {
        const struct sfx_setting *setting = &settings->items[i];
        if (setting->file)
            json_object_set_new(files, setting->path.text,
                                json_sprintf("%016" PRIx64, hash_file(setting->file)));
        if (setting->key->flags & SFX_KEY_PINNED)
            sfx_add_word(pinned, "%s", setting->path.text);
    }
    const struct sfx_schema *schema = &settings->schema;
    char *text = sfx_case_format(settings);
    json_object_update_new(plan, json_pack("{ss sI ss so so sb ss* ss*}", "solver", schema->solver,
                                           "steps", (json_int_t)sfx_integer(settings, "time.steps"),
                                           "settings", text, "files", files, "pinned", pinned,
                                           "bit_identical", schema->bit_identical, "iterations",
                                           schema->iterations, "incidental", schema->incidental));
    free(text);
}

static json_t *choose_launcher(const struct sfx_study_options *options)
{
    if (json_array_size(options->launcher) > 0)
        return json_incref(options->launcher);
    if (options->slurm)
        return json_pack("[sss]", "srun", "-n", "{ranks}");
    if (json_array_size(options->ranks) == 0)
        return json_array();
#ifdef OPEN_MPI
    return json_pack("[ssss]", "mpirun", "--oversubscribe", "-np", "{ranks}");
#else
    return json_pack("[sss]", "mpirun", "-np", "{ranks}");
#endif
}

/* Replaces each point by one for each of the values, or for the fallback if there are none. */
static void multiply(json_t *points, const char *key, const json_t *values, json_t *fallback)
{
    json_t *product = json_array();
    size_t count = json_array_size(values);
    SFX_EACH (point, points) {
        for (size_t i = 0; i < SFX_MAX(count, 1) && json_array_size(product) <= MOST_POINTS; i++) {
            json_t *copy = json_copy(point);
            json_object_set(copy, key, count ? json_array_get(values, i) : fallback);
            json_array_append_new(product, copy);
        }
    }
    json_array_clear(points);
    json_array_extend(points, product);
    json_decref(product);
    json_decref(fallback);
}

static void name_point(json_t *point)
{
    char *name = sfx_format("%s-%s-r%d", sfx_json_text(point, "scheduler"),
                            sfx_json_text(point, "device"), sfx_json_count(point, "ranks"));
    if (sfx_json_count(point, "workers") > 0)
        sfx_append(&name, "-w%d", sfx_json_count(point, "workers"));
    if (sfx_json_count(point, "tiles") > 0)
        sfx_append(&name, "-t%d", sfx_json_count(point, "tiles"));
    json_object_set_new(point, "name", json_string(name));
    free(name);
}

/* Left to itself, a rank takes all the cores that it can, and a GPU in their place: nothing would
 * scale. */
static json_t *list_points(const struct sfx_study_options *options, bool scaling)
{
    bool over_workers = scaling && json_array_size(options->workers) > 1;
    json_t *points = json_pack("[{si}]", "growth", 1);
    multiply(points, "device", options->devices, json_string(over_workers ? "cpu" : "auto"));
    multiply(points, "ranks", options->ranks, json_integer(1));
    multiply(points, "workers", options->workers, json_integer(scaling ? 1 : 0));
    multiply(points, "tiles", options->tiles, json_integer(0));
    multiply(points, "scheduler", options->schedulers, json_string("default"));
    SFX_EACH (point, points)
        name_point(point);
    return points;
}

static int grow_point(const struct sfx_settings *settings, const json_t *overrides, int growth,
                      json_t *point)
{
    json_t *grown = json_array();
    json_int_t tiles = (json_int_t)sfx_json_count(point, "tiles") * growth;
    json_object_update_new(point, json_pack("{si sI so}", "growth", growth, "tiles",
                                            SFX_MIN(tiles, 1 << 20), "set", grown));
    SFX_TRY(sfx_study_grow(settings, growth, grown));
    json_t *all = json_deep_copy(overrides);
    json_array_extend(all, grown);
    struct sfx_settings *larger;
    int status = read_case(settings->case_path, all, &larger);
    json_decref(all);
    if (status != SFX_OK)
        return sfx_fail(status, "grown %d times: %s", growth, sfx_error_message());
    sfx_settings_destroy(larger);
    return SFX_OK;
}

static int grow_points(const struct sfx_settings *settings, const json_t *overrides, json_t *points)
{
    int unit = 0;
    SFX_EACH (point, points)
        unit = sfx_common_divisor(unit, sfx_point_resources(point));
    SFX_EACH (point, points)
        SFX_TRY(
            grow_point(settings, overrides, sfx_point_resources(point) / SFX_MAX(unit, 1), point));
    return SFX_OK;
}

/* Only a solver can tell whether it accepts a case, and it needs MPI for that. */
static int check_point(const json_t *plan, const json_t *point, const json_t *overrides,
                       const struct sfx_study_options *options)
{
    json_t *command = sfx_study_command(plan, point, "check", options->operand);
    sfx_add_overrides(command, overrides);
    struct sfx_process process;
    int status = sfx_process_run(command, NULL, INFINITY, &process);
    if (status == SFX_OK && process.exit_status != 0) {
        char *complaint = sfx_process_complaint(&process);
        if (!options->slurm || !strstr(complaint, "does not fit in memory"))
            status = sfx_fail(SFX_BAD_INPUT, "%s", complaint);
        free(complaint);
    }
    free(process.output);
    json_decref(command);
    return status;
}

static int check_case(const json_t *plan, const json_t *overrides,
                      const struct sfx_study_options *options)
{
    if (options->slurm) { /* this host need not have the jobs' GPUs or memory */
        json_t *here = json_pack("{ss}", "device", "cpu");
        int status = check_point(NULL, here, overrides, options);
        json_decref(here);
        return status;
    }
    SFX_EACH (point, sfx_study_points(plan))
        if (sfx_point_pilot(plan, point) == point)
            SFX_TRY(check_point(plan, point, overrides, options));
    return SFX_OK;
}

static int complete_plan(const struct sfx_study_options *options,
                         const struct sfx_settings *settings, const json_t *overrides, json_t *plan)
{
    describe_case(settings, plan);
    json_t *points = list_points(options, sfx_study_scales(plan));
    json_object_set_new(plan, "points", points);
    if (json_array_size(points) > MOST_POINTS)
        return sfx_fail(SFX_BAD_INPUT, "the lists make more than %d layouts; shorten them",
                        MOST_POINTS);
    if (sfx_json_is(plan, "kind", "weak"))
        SFX_TRY(grow_points(settings, overrides, points));
    return check_case(plan, overrides, options);
}

int sfx_study_plan(const struct sfx_study_options *options, json_t **plan)
{
    *plan = json_pack("{ss ss so si sf sf so}", "kind", options->kind, "version", SFX_VERSION,
                      "case", sfx_json_string(options->operand), "repeats", options->repeats,
                      "timeout", options->timeout, "tolerance", options->tolerance, "launcher",
                      choose_launcher(options));
    json_t *overrides = json_array();
    struct sfx_settings *settings = NULL;
    int status = read_timed_case(options, overrides, &settings);
    if (status == SFX_OK)
        status = complete_plan(options, settings, overrides, *plan);
    sfx_settings_destroy(settings);
    json_decref(overrides);
    return status;
}
