/* From the outcomes of the runs to a row per run, a row per point, and a verdict. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "src/study/parts.h"

static void copy_members(json_t *to, const json_t *from, const char *keys)
{
    struct sfx_names names = sfx_names_split(keys);
    for (int i = 0; i < names.count; i++) {
        json_t *value = json_object_get(from, names.items[i]);
        if (value && !(json_is_integer(value) && json_integer_value(value) == 0))
            json_object_set(to, names.items[i], value);
    }
    sfx_names_free(&names);
}

static void add_measurements(json_t *run, const json_t *plan, const json_t *summary)
{
    copy_members(run, summary,
                 "scheduler|tiles|unknowns|steps|step_seconds|wall_seconds|updates_per_second|"
                 "peak_memory_bytes|state_hash");
    const json_t *workers = json_object_get(summary, "workers");
    int per_rank = sfx_json_count(workers, "cpu") / SFX_MAX(sfx_json_count(summary, "ranks"), 1);
    json_object_update_new(
        run, json_pack("{si si}", "workers", per_rank, "gpus", sfx_json_count(workers, "cuda")));
    const json_t *idle = json_object_get(summary, "idle_share");
    sfx_json_set_number(run, "idle_cpu", sfx_json_number(idle, "cpu"));
    sfx_json_set_number(run, "idle_cuda", sfx_json_number(idle, "cuda"));
    const json_t *diagnostics = json_object_get(summary, "diagnostics");
    sfx_json_set_number(run, "iterations",
                        sfx_json_number(diagnostics, sfx_json_text(plan, "iterations")));
    SFX_EACH (key, json_object_get(plan, "pinned"))
        copy_members(run, diagnostics, json_string_value(key));
}

static json_t *describe_point(const json_t *point)
{
    json_t *row = json_object();
    copy_members(row, point, "name|scheduler|device|ranks|workers|tiles|growth");
    json_object_set_new(row, "status", json_string("waiting"));
    return row;
}

static json_t *describe_run(const json_t *plan, const json_t *point, int round,
                            const json_t *outcome, json_t *summaries)
{
    json_t *run = describe_point(point);
    json_object_set_new(run, "repeat", json_integer(round));
    copy_members(run, outcome, "status|reason|host");
    json_t *summary = json_object_get(outcome, "summary");
    if (summary) {
        add_measurements(run, plan, summary);
        json_array_append(summaries, summary);
        sfx_study_judge(plan, summaries, run);
    }
    return run;
}

/* A calibration counts only where it failed, since it is then all that the point has. */
static json_t *runs_of(const struct sfx_study *study, const json_t *point, json_t *summaries)
{
    json_t *runs = json_array();
    for (int round = 0; round <= sfx_json_count(study->plan, "repeats"); round++) {
        json_t *outcome = sfx_study_outcome(study, point, round);
        if (outcome && (round > 0 || !sfx_json_is(outcome, "status", "finished")))
            json_array_append_new(runs,
                                  describe_run(study->plan, point, round, outcome, summaries));
        json_decref(outcome);
    }
    return runs;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void add_timing(json_t *row, const json_t *runs)
{
    double *seconds = sfx_alloc(json_array_size(runs), sizeof *seconds);
    int count = 0;
    SFX_EACH (run, runs)
        if (sfx_json_number(run, "step_seconds") > 0)
            seconds[count++] = sfx_json_number(run, "step_seconds");
    qsort(seconds, count, sizeof *seconds, compare_numbers);
    if (count > 0) {
        double median = (seconds[(count - 1) / 2] + seconds[count / 2]) / 2;
        json_object_update_new(row, json_pack("{sf sf sf}", "step_seconds", median, "fastest",
                                              seconds[0], "slowest", seconds[count - 1]));
        if (count > 1)
            sfx_json_set_number(row, "spread", (seconds[count - 1] - seconds[0]) / median);
        double updates = sfx_json_number(row, "unknowns") * sfx_json_number(row, "steps");
        sfx_json_set_number(row, "updates_per_second", updates / median);
    }
    free(seconds);
}

static json_t *summarise_point(const json_t *plan, const json_t *point, const json_t *runs)
{
    json_t *row = describe_point(point);
    SFX_EACH (run, runs) {
        copy_members(row, run, "scheduler|tiles|unknowns|steps|gpus|iterations|reason");
        if (json_object_get(run, "workers"))
            json_object_set(row, "workers", json_object_get(run, "workers"));
        if (!sfx_json_is(run, "status", "finished"))
            copy_members(row, run, "status");
        else if (!sfx_json_is(row, "answer", "differs") &&
                 !(sfx_json_is(row, "answer", "close") && sfx_json_is(run, "answer", "identical")))
            copy_members(row, run, "answer");
    }
    if (sfx_json_is(row, "status", "waiting") &&
        (int)json_array_size(runs) == sfx_json_count(plan, "repeats"))
        json_object_set_new(row, "status", json_string("finished"));
    if (!sfx_study_scales(plan) && sfx_json_is(point, "scheduler", "default"))
        json_object_set_new(row, "scheduler",
                            json_sprintf("default (%s)", sfx_json_text(row, "scheduler")));
    json_object_set_new(row, "resources", json_integer(sfx_point_resources(point)));
    add_timing(row, runs);
    return row;
}

/* Infinite for a point that cannot be recommended. */
static double merit_seconds(const json_t *row)
{
    bool sound = !json_object_get(row, "reason") && json_object_get(row, "step_seconds");
    return sound ? sfx_json_number(row, "step_seconds") : INFINITY;
}

static void insert_row(json_t *rows, json_t *row, bool scaling)
{
    size_t index = json_array_size(rows);
    for (; index > 0; index--) {
        const json_t *before = json_array_get(rows, index - 1);
        if (scaling ? sfx_json_count(before, "resources") <= sfx_json_count(row, "resources")
                    : merit_seconds(before) <= merit_seconds(row))
            break;
    }
    json_array_insert_new(rows, index, row);
}

/* Rates, not times, so that one formula serves strong and weak scaling. */
static void compare_with_first(json_t *rows, bool scaling)
{
    const json_t *first = NULL;
    SFX_EACH (row, rows) {
        if (!first && json_object_get(row, "updates_per_second"))
            first = row;
        double speedup = sfx_json_number(row, "updates_per_second") /
                         sfx_json_number(first, "updates_per_second");
        double ideal = sfx_json_number(row, "resources") / sfx_json_number(first, "resources");
        sfx_json_set_number(row, scaling ? "speedup" : "over_best",
                            scaling ? speedup : 1 / speedup);
        if (scaling)
            sfx_json_set_number(row, "efficiency", speedup / ideal);
    }
}

static int count_rows(const json_t *rows, const char *key, const char *text)
{
    int count = 0;
    SFX_EACH (row, rows)
        count += sfx_json_is(row, key, text);
    return count;
}

static const char *overall_answer(const json_t *rows)
{
    static const char *const answers[] = {"differs", "close", "identical"};
    for (int i = 0; i < SFX_COUNT(answers); i++)
        if (count_rows(rows, "answer", answers[i]) > 0)
            return answers[i];
    return "none";
}

static json_t *verdict(const json_t *results)
{
    if (sfx_json_is(results, "answer", "differs"))
        return json_string("The answers differ.");
    if (sfx_json_is(results, "answer", "none"))
        return json_string("No timed run has finished.");
    const char *runs = sfx_json_is(results, "kind", "weak") ? "runs of one size" : "finished runs";
    if (sfx_json_is(results, "answer", "identical"))
        return json_sprintf("All %s gave the same answer, bit for bit.", runs);
    return json_sprintf("All %s gave the same answer, to a relative %g.", runs,
                        sfx_json_number(results, "tolerance"));
}

/* The pilots are the first to be compared with, as they ran under the default policy. */
static json_t *pilot_summaries(const struct sfx_study *study)
{
    json_t *summaries = json_array();
    SFX_EACH (point, sfx_study_points(study->plan)) {
        json_t *pilot = sfx_study_outcome(study, point, SFX_PILOT_ROUND);
        if (pilot)
            json_array_append(summaries, json_object_get(pilot, "summary"));
        json_decref(pilot);
    }
    return summaries;
}

json_t *sfx_study_results(const struct sfx_study *study)
{
    const json_t *plan = study->plan;
    json_t *summaries = pilot_summaries(study);
    json_t *rows = json_array();
    json_t *all_runs = json_array();
    SFX_EACH (point, sfx_study_points(plan)) {
        json_t *runs = runs_of(study, point, summaries);
        insert_row(rows, summarise_point(plan, point, runs), sfx_study_scales(plan));
        json_array_extend(all_runs, runs);
        json_decref(runs);
    }
    json_decref(summaries);
    compare_with_first(rows, sfx_study_scales(plan));

    json_t *results = json_pack("{ss ss}", "status",
                                count_rows(rows, "status", "waiting") ? "unfinished" : "finished",
                                "answer", overall_answer(rows));
    copy_members(results, plan,
                 "kind|version|case|solver|steps|repeats|tolerance|launcher|pinned|settings");
    json_object_set_new(results, "verdict", verdict(results));
    json_object_update_new(results, json_pack("{so? so so}", "machine",
                                              sfx_json_load(study->runs, "machine.json"), "layouts",
                                              rows, "runs", all_runs));
    return results;
}
