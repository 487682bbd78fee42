#include "src/study/study.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "src/run/print.h"
#include "src/study/parts.h"
#include "src/study/process.h"

static int save_results(const char *folder, const json_t *results)
{
    struct sfx_table runs = sfx_study_runs_table(results);
    char *csv = sfx_table_csv(&runs);
    sfx_table_free(&runs);
    SFX_TRY(sfx_save_text(folder, "study.csv", csv));
    SFX_TRY(sfx_save_text(folder, "study.html", sfx_study_page(results)));
    return sfx_json_save(folder, "study.json", results);
}

static void print_results(const char *folder, const json_t *results)
{
    struct sfx_table table = sfx_study_points_table(results);
    char *text = sfx_table_plain(&table);
    sfx_say("\n%s\n%s\nresults     %s/study.html\n", text, sfx_json_text(results, "verdict"),
            folder);
    free(text);
    sfx_table_free(&table);
}

static int final_status(const char *folder, const json_t *results)
{
    if (sfx_json_is(results, "answer", "differs"))
        return sfx_fail(SFX_FAILED, "the answers differ; see %s/study.csv", folder);
    if (!sfx_json_is(results, "status", "finished"))
        return SFX_STOPPED;
    if (sfx_json_is(results, "answer", "none"))
        return sfx_fail(SFX_FAILED, "every layout failed; see %s/study.csv", folder);
    return SFX_OK;
}

static int report(const struct sfx_study *study)
{
    json_t *results = sfx_study_results(study);
    int status = save_results(study->folder, results);
    print_results(study->folder, results);
    if (status == SFX_OK)
        status = final_status(study->folder, results);
    json_decref(results);
    return status;
}

static int conduct(const struct sfx_study_options *options, struct sfx_study *study)
{
    SFX_TRY(sfx_study_plan(options, &study->plan));
    SFX_TRY(sfx_study_claim(options, study));
    int layouts = (int)json_array_size(sfx_study_points(study->plan));
    sfx_say("study       %d layout%s, %d timed run%s each, of %.0f steps\n", layouts,
            sfx_plural(layouts), options->repeats, sfx_plural(options->repeats),
            sfx_json_number(study->plan, "steps"));
    if (options->slurm)
        return sfx_study_write_jobs(study, options->sbatch);
    int status = sfx_study_run(study, 0);
    return status == SFX_OK || status == SFX_STOPPED ? report(study) : status;
}

static int dispatch(const struct sfx_study_options *options, struct sfx_study *study)
{
    bool job = strcmp(options->kind, "job") == 0;
    if (!job && strcmp(options->kind, "collect") != 0)
        return conduct(options, study);
    SFX_TRY(sfx_study_open(study));
    if (!job)
        return report(study);
    return sfx_study_run(study, (int)json_integer_value(json_array_get(options->ranks, 0)));
}

static int start(const struct sfx_study_options *options)
{
    /* Each rank would do the whole study. */
    if (getenv("OMPI_COMM_WORLD_SIZE"))
        return sfx_fail(SFX_BAD_INPUT, "a study starts its own ranks; leave out mpirun, and give "
                                       "it --ranks");
    sfx_print_quietly(options->quiet);
    sfx_process_hold_signals();
    signal(SIGXFSZ, SIG_IGN);
    struct sfx_study study = {.folder = options->folder,
                              .runs = sfx_format("%s/study-runs", options->folder),
                              .lock = -1};
    int status = dispatch(options, &study);
    if (status == SFX_STOPPED)
        sfx_warn("the study is unfinished; its command, or its jobs, go on where they stopped");
    if (study.lock >= 0)
        close(study.lock);
    free(study.runs);
    json_decref(study.plan);
    return status;
}

int sfx_study_main(int argc, char **argv)
{
    struct sfx_study_options options;
    int status = sfx_study_options_parse(argc, argv, &options);
    if (status == SFX_OK && options.kind)
        status = start(&options);
    if (status == SFX_FAILED || status == SFX_BAD_INPUT)
        fprintf(stderr, "starflux: error: %s\n", sfx_error_message());
    sfx_study_options_free(&options);
    return status;
}
