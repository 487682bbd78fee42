/* The folder of a study. Files of other names in it are the user's, and are left alone. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>

#include "base/files.h"
#include "base/memory.h"
#include "src/study/parts.h"

static const char *const result_names[] = {"study.json", "study.csv", "study.html", "study-runs",
                                           "study-jobs"};

/* File systems without locks go unguarded. */
static int lock(struct sfx_study *study, int kind)
{
    study->lock = open(study->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (study->lock < 0)
        return sfx_fail_file("open", study->folder);
    if (flock(study->lock, kind | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return sfx_fail(SFX_BAD_INPUT, "another study is writing to %s", study->folder);
    return SFX_OK;
}

static int clear_results(const struct sfx_study *study, bool allowed)
{
    int status = SFX_OK;
    for (int i = 0; i < SFX_COUNT(result_names) && status == SFX_OK; i++) {
        char *path = sfx_format("%s/%s", study->folder, result_names[i]);
        if (allowed)
            sfx_remove_tree(path);
        else if (sfx_exists(path))
            status = sfx_fail(SFX_BAD_INPUT,
                              "%s already holds results (%s); use --overwrite to replace them, or "
                              "another folder",
                              study->folder, result_names[i]);
        free(path);
    }
    return status;
}

static int check_same(const struct sfx_study *study, const json_t *earlier)
{
    static const char *const members[][2] = {
        {"kind", "kind"},
        {"version", "version of Starflux"},
        {"steps", "step count"},
        {"settings", "case"},
        {"files", "file that the case reads"},
        {"points", "list of policies, devices, tiles, workers or ranks"},
        {"launcher", "launcher"},
    };
    for (int i = 0; i < SFX_COUNT(members); i++)
        if (!sfx_json_agree(study->plan, earlier, members[i][0]))
            return sfx_fail(SFX_BAD_INPUT,
                            "%s holds a study with another %s; use --overwrite to replace it, or "
                            "another folder",
                            study->folder, members[i][1]);
    if (sfx_json_count(study->plan, "repeats") < sfx_json_count(earlier, "repeats"))
        return sfx_fail(SFX_BAD_INPUT, "%s holds a study with --repeats %d; give at least that",
                        study->folder, sfx_json_count(earlier, "repeats"));
    return SFX_OK;
}

static int check_unfinished(const struct sfx_study *study)
{
    json_t *results = sfx_json_load(study->folder, "study.json");
    bool finished = sfx_json_is(results, "status", "finished");
    json_decref(results);
    if (finished)
        return sfx_fail(SFX_BAD_INPUT,
                        "%s already holds this study; use --restart to add repeats, --overwrite to "
                        "do it again, or another folder",
                        study->folder);
    return SFX_OK;
}

static int make_way(const struct sfx_study_options *options, const struct sfx_study *study)
{
    json_t *earlier = options->overwrite ? NULL : sfx_json_load(study->runs, "plan.json");
    if (!earlier)
        return clear_results(study, options->overwrite);
    int status = check_same(study, earlier);
    json_decref(earlier);
    return status == SFX_OK && !options->restart ? check_unfinished(study) : status;
}

/* The runs read a copy of the case, so that editing it cannot change a study under way. */
static int claim(const struct sfx_study_options *options, struct sfx_study *study)
{
    SFX_TRY(sfx_make_folders(study->folder));
    SFX_TRY(lock(study, LOCK_EX));
    SFX_TRY(make_way(options, study));
    SFX_TRY(sfx_make_folders(study->runs));
    SFX_TRY(sfx_json_save(study->runs, "plan.json", study->plan));
    return sfx_save_text(study->runs, "case.yaml",
                         sfx_format("%s", sfx_json_text(study->plan, "settings")));
}

int sfx_study_claim(const struct sfx_study_options *options, struct sfx_study *study)
{
    return claim(options, study) == SFX_OK ? SFX_OK : SFX_BAD_INPUT;
}

int sfx_study_open(struct sfx_study *study)
{
    study->plan = sfx_json_load(study->runs, "plan.json");
    if (json_array_size(sfx_study_points(study->plan)) == 0)
        return sfx_fail(SFX_BAD_INPUT, "%s holds no study", study->folder);
    return lock(study, LOCK_SH);
}
