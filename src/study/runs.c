/* Doing the runs: a pilot per device, a calibration per point, then the timed rounds. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "src/run/print.h"
#include "src/study/parts.h"
#include "src/study/process.h"

/* A run counts as hung after this long, plus so many times its pilot's time. */
static const double least_patience = 10;
static const double patience_per_pilot = 20;

static struct sfx_words round_name(int round)
{
    struct sfx_words name;
    if (round > 0)
        snprintf(name.text, sizeof name.text, "%d", round);
    else
        snprintf(name.text, sizeof name.text, round == SFX_PILOT_ROUND ? "pilot" : "calibration");
    return name;
}

static char *run_folder(const struct sfx_study *study, const json_t *point, int round)
{
    return sfx_format("%s/%s/%s", study->runs, sfx_json_text(point, "name"),
                      round_name(round).text);
}

json_t *sfx_study_outcome(const struct sfx_study *study, const json_t *point, int round)
{
    char *folder = run_folder(study, point, round);
    json_t *outcome = sfx_json_load(folder, "outcome.json");
    free(folder);
    return outcome;
}

static double choose_timeout(const json_t *plan, const json_t *point, const json_t *pilot)
{
    if (sfx_json_number(plan, "timeout") > 0)
        return sfx_json_number(plan, "timeout");
    if (!pilot)
        return INFINITY;
    return least_patience +
           patience_per_pilot * sfx_json_number(pilot, "seconds") * sfx_json_count(point, "growth");
}

/* What a run would choose by its size or its layout stays as the pilot chose it. */
static void add_pins(json_t *command, const json_t *plan, const json_t *point, const json_t *pilot)
{
    const json_t *summary = json_object_get(pilot, "summary");
    SFX_EACH (key, json_object_get(plan, "pinned")) {
        const char *path = json_string_value(key);
        const char *value = sfx_json_text(json_object_get(summary, "diagnostics"), path);
        if (*value) {
            sfx_add_word(command, "--set");
            sfx_add_word(command, "%s=%s", path, value);
        }
    }
    if (sfx_study_scales(plan) && sfx_json_is(point, "device", "auto")) {
        bool gpu = sfx_json_count(json_object_get(summary, "workers"), "cuda") > 0;
        sfx_add_word(command, "--device=%s", gpu ? "cuda" : "cpu");
    }
}

static json_t *run_command(const struct sfx_study *study, const json_t *point, const json_t *pilot,
                           const char *folder)
{
    char *case_path = sfx_format("%s/case.yaml", study->runs);
    json_t *command = sfx_study_command(study->plan, point, "run", case_path);
    free(case_path);
    sfx_add_overrides(command, json_object_get(point, "set"));
    if (pilot)
        add_pins(command, study->plan, point, pilot);
    if (pilot && !sfx_json_is(point, "scheduler", "default")) {
        sfx_add_word(command, "--sched");
        sfx_add_word(command, "%s", sfx_json_text(point, "scheduler"));
    }
    sfx_add_word(command, "-o");
    sfx_add_word(command, "%s", folder);
    return command;
}

static int launch(const json_t *command, const char *folder, bool calibrate, double timeout,
                  struct sfx_process *process)
{
    sfx_remove_tree(folder);
    SFX_TRY(sfx_make_folders(folder));
    calibrate &= !getenv("STARPU_CALIBRATE");
    if (calibrate)
        setenv("STARPU_CALIBRATE", "1", 1);
    char *log = sfx_format("%s/log.txt", folder);
    int status = sfx_process_run(command, log, timeout, process);
    free(log);
    if (calibrate)
        unsetenv("STARPU_CALIBRATE");
    return status == SFX_BAD_INPUT ? SFX_FAILED : status;
}

/* NULL if the run went well. */
static char *find_fault(const struct sfx_process *process, const json_t *point,
                        const json_t *summary)
{
    if (process->timed_out || process->exit_status != 0)
        return sfx_process_complaint(process);
    if (!sfx_json_is(summary, "status", "finished"))
        return sfx_format("the run left no summary");
    if (!sfx_json_agree(summary, point, "ranks"))
        return sfx_format("the launcher started %d of %d ranks", sfx_json_count(summary, "ranks"),
                          sfx_json_count(point, "ranks"));
    return NULL;
}

static json_t *make_outcome(const struct sfx_process *process, const json_t *point, json_t *summary)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    char *fault = find_fault(process, point, summary);
    const char *failure = process->timed_out ? "timeout" : "failed";
    json_t *outcome = json_pack("{ss so sf}", "status", fault ? failure : "finished", "host",
                                sfx_json_string(host), "seconds", process->seconds);
    json_object_set_new(outcome, fault ? "reason" : "summary",
                        fault ? sfx_json_string(fault) : json_incref(summary));
    free(fault);
    return outcome;
}

static void print_outcome(const json_t *point, int round, const json_t *outcome)
{
    const json_t *summary = json_object_get(outcome, "summary");
    sfx_say("%-11s %-40s ", round_name(round).text, sfx_json_text(point, "name"));
    if (summary)
        sfx_say("%.4g s\n", sfx_json_number(summary, "step_seconds"));
    else
        sfx_say("%s: %s\n", sfx_json_text(outcome, "status"), sfx_json_text(outcome, "reason"));
}

/* A failed pilot is not saved, so that the study can go on once its cause is mended. */
static int record(const struct sfx_process *process, const json_t *point, int round,
                  const char *folder)
{
    json_t *summary = sfx_json_load(folder, "summary.json");
    json_t *outcome = make_outcome(process, point, summary);
    int status;
    if (!process->timed_out && sfx_json_is(summary, "status", "stopped")) {
        status = SFX_STOPPED; /* by the job's wall limit, which is no fault of the point */
    } else if (round == SFX_PILOT_ROUND && !sfx_json_is(outcome, "status", "finished")) {
        status = sfx_fail(SFX_FAILED, "the pilot run failed: %s; see %s/log.txt",
                          sfx_json_text(outcome, "reason"), folder);
    } else {
        print_outcome(point, round, outcome);
        status = sfx_json_save(folder, "outcome.json", outcome);
    }
    json_decref(outcome);
    json_decref(summary);
    return status;
}

static int run_once(const struct sfx_study *study, const json_t *point, int round)
{
    json_t *pilot = sfx_study_outcome(study, sfx_point_pilot(study->plan, point), SFX_PILOT_ROUND);
    if (!pilot && round != SFX_PILOT_ROUND)
        return sfx_fail(SFX_FAILED, "the pilot run, in the job with the fewest ranks, comes first");
    char *folder = run_folder(study, point, round);
    json_t *command = run_command(study, point, pilot, folder);
    struct sfx_process process = {0};
    int status = launch(command, folder, round == SFX_CALIBRATION_ROUND,
                        choose_timeout(study->plan, point, pilot), &process);
    if (status == SFX_OK)
        status = record(&process, point, round, folder);
    free(process.output);
    json_decref(command);
    json_decref(pilot);
    free(folder);
    return status;
}

/* A point that has failed gets no further rounds. */
static bool is_due(const struct sfx_study *study, const json_t *point, int round)
{
    json_t *outcome = sfx_study_outcome(study, point, round);
    json_t *before = sfx_study_outcome(study, point, round - 1);
    bool due = !outcome && (round <= 0 || sfx_json_is(before, "status", "finished"));
    json_decref(outcome);
    json_decref(before);
    return due && (round != SFX_PILOT_ROUND || sfx_point_pilot(study->plan, point) == point);
}

int sfx_study_run(const struct sfx_study *study, int ranks)
{
    const json_t *points = sfx_study_points(study->plan);
    size_t count = json_array_size(points);
    if (ranks == 0 || ranks == sfx_json_count(json_array_get(points, 0), "ranks"))
        SFX_TRY(sfx_study_save_machine(study));
    for (int round = SFX_PILOT_ROUND; round <= sfx_json_count(study->plan, "repeats"); round++) {
        for (size_t i = 0; i < count; i++) {
            /* Every other round goes backwards, so that a drift of the machine favours no point. */
            const json_t *point =
                json_array_get(points, round > 0 && round % 2 == 0 ? count - 1 - i : i);
            if ((ranks == 0 || ranks == sfx_json_count(point, "ranks")) &&
                is_due(study, point, round))
                SFX_TRY(run_once(study, point, round));
        }
    }
    return SFX_OK;
}
