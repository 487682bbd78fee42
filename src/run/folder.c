#include "src/run/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/case/case.h"
#include "src/output/output.h"
#include "src/output/site/site.h"
#include "src/run/trace.h"

static const char case_heading[] = "# The case as Starflux ran it, with every default filled in.\n";
static const char first_fxt_name[] = SFX_FXT_NAME "0";

/* The names that a run may write, beside those of its solver's pictures. Anything else in the
 * folder is the user's and is left alone. Pictures are listed so that another solver's run clears
 * them. They are cleared in this order, so that a kill leaves a folder that --restart accepts. */
static const char *const result_names[] = {
    "summary.json", "checkpoint.nc", "fields.nc",       "series.nc",       "fields.pvd",
    "speed.png",    "vorticity.png", "density.png",     "streamlines.vtp", "profiles.nc",
    "w.png",        "theta.png",     "mean_speed.png",  "speed_plan.png",  "w_plan.png",
    "f.png",        "pressure.png",  "current.png",     "ez.png",          "hz.png",
    "ex.png",       "ey.png",        "temperature.png", SFX_TRACE_NAME,    first_fxt_name,
    "maps.nc",      "probes.nc",     "probes.csv",      "schlieren.png",   "phi.png",
    "report.html",
};

static int name_count(const struct sfx_folder *folder)
{
    return SFX_COUNT(result_names) + folder->picture_count;
}

static const char *result_name(const struct sfx_folder *folder, int index)
{
    int picture = index - SFX_COUNT(result_names);
    return picture < 0 ? result_names[index] : folder->pictures[picture];
}

static bool holds(const struct sfx_folder *folder, const char *name)
{
    char *path = sfx_format("%s/%s", folder->path, name);
    bool exists = sfx_exists(path);
    free(path);
    return exists;
}

static bool run_finished(const struct sfx_folder *folder)
{
    char *path = sfx_format("%s/summary.json", folder->path);
    json_t *summary = json_load_file(path, 0, NULL);
    const char *status = json_string_value(json_object_get(summary, "status"));
    bool finished = status && strcmp(status, "finished") == 0;
    json_decref(summary);
    free(path);
    return finished;
}

/* File systems without locks go unguarded. */
static int lock(struct sfx_folder *folder)
{
    if (folder->lock < 0)
        folder->lock = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->lock >= 0 && flock(folder->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return sfx_fail(SFX_BAD_INPUT,
                        "another run is writing to %s; choose another folder with -o",
                        folder->path);
    return SFX_OK;
}

static int check_writable(const char *path)
{
    char *existing = sfx_format("%s", path);
    char *ancestor = existing;
    while (!sfx_exists(ancestor) && strcmp(ancestor, ".") != 0 && strcmp(ancestor, "/") != 0)
        ancestor = dirname(ancestor);
    char *as_folder = sfx_format("%s/.", ancestor);
    int status = SFX_OK;
    if (access(as_folder, W_OK | X_OK) != 0)
        status = sfx_fail(SFX_BAD_INPUT, "cannot write results to %s: %s: %s", path, ancestor,
                          strerror(errno));
    free(as_folder);
    free(existing);
    return status;
}

static void name_new_folder(const char *case_path, struct sfx_folder *folder)
{
    const char *name = strrchr(case_path, '/') ? strrchr(case_path, '/') + 1 : case_path;
    int length = strrchr(name, '.') ? (int)(strrchr(name, '.') - name) : (int)strlen(name);
    char stamp[32];
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime(&now));
    snprintf(folder->path, sizeof folder->path, "results/%.*s-%s", SFX_MIN(length, 200), name,
             stamp);
}

static int inspect(const struct sfx_options *options, struct sfx_folder *folder)
{
    if (!options->folder) {
        name_new_folder(options->operand, folder);
        return check_writable(folder->path);
    }
    if (snprintf(folder->path, sizeof folder->path, "%s", options->folder) >= PATH_MAX - NAME_MAX)
        return sfx_fail(SFX_BAD_INPUT, "-o: the path is too long");
    SFX_TRY(check_writable(folder->path));
    SFX_TRY(lock(folder));
    folder->resume = options->restart && holds(folder, "checkpoint.nc");
    if (options->restart && !folder->resume && run_finished(folder))
        return sfx_fail(
            SFX_BAD_INPUT,
            "%s holds a finished run but no checkpoint to go on from; use --overwrite to "
            "run it again",
            folder->path);
    for (int i = 0; i < name_count(folder) && !options->restart && !options->overwrite; i++) {
        if (holds(folder, result_name(folder, i)))
            return sfx_fail(SFX_BAD_INPUT,
                            "%s already holds results (%s); use --restart to go on from them, "
                            "--overwrite to replace them, or another folder",
                            folder->path, result_name(folder, i));
    }
    return SFX_OK;
}

static int share(struct sfx_folder *folder, int status)
{
    SFX_TRY(sfx_agree(status));
    MPI_Bcast(folder->path, sizeof folder->path, MPI_CHAR, 0, MPI_COMM_WORLD);
    MPI_Bcast(&folder->resume, 1, MPI_C_BOOL, 0, MPI_COMM_WORLD);
    return SFX_OK;
}

int sfx_folder_inspect(const struct sfx_options *options, const struct sfx_solver *solver,
                       struct sfx_folder *folder)
{
    struct sfx_view views[SFX_MOST_VIEWS];
    folder->picture_count = solver->type->views(solver, (struct sfx_clock){0}, views);
    for (int i = 0; i < folder->picture_count; i++)
        snprintf(folder->pictures[i], sizeof folder->pictures[i], "%s.png", views[i].name);
    return share(folder, sfx_rank() == 0 ? inspect(options, folder) : SFX_OK);
}

/* Runs that start in the same second get a number each. */
static int create_new_folder(struct sfx_folder *folder)
{
    SFX_TRY(sfx_make_folders("results"));
    size_t length = strlen(folder->path);
    for (int number = 2; mkdir(folder->path, 0777) != 0; number++) {
        if (errno != EEXIST)
            return sfx_fail_file("create the folder", folder->path);
        snprintf(folder->path + length, sizeof folder->path - length, "-%d", number);
    }
    return SFX_OK;
}

static void clear_fxt(const struct sfx_folder *folder)
{
    char name[64];
    int rank = 0;
    do
        snprintf(name, sizeof name, SFX_FXT_NAME "%d", rank++);
    while (unlinkat(folder->lock, name, 0) == 0);
    unlinkat(folder->lock, SFX_FXT_FOLDER, AT_REMOVEDIR);
}

/* Those that a killed run left. */
static void clear_drafts(const struct sfx_folder *folder)
{
    for (int i = 0; i < name_count(folder); i++) {
        char *draft = sfx_draft_path(result_name(folder, i));
        unlinkat(folder->lock, draft, 0);
        free(draft);
    }
}

static void clear_results(const struct sfx_folder *folder)
{
    for (int i = 0; i < name_count(folder); i++)
        unlinkat(folder->lock, result_name(folder, i), 0);
    clear_fxt(folder);
    sfx_site_clear_maps(folder->path);
    sfx_output_clear_pieces(folder->path);
}

/* A case.yaml that the user wrote stays; ours then goes by another name. */
static int save_case(const struct sfx_settings *settings, const struct sfx_folder *folder)
{
    char *path = sfx_format("%s/case.yaml", folder->path);
    char first_line[sizeof case_heading] = "";
    FILE *existing = fopen(path, "re");
    if (existing) {
        if (!fgets(first_line, sizeof first_line, existing) ||
            strcmp(first_line, case_heading) != 0) {
            free(path);
            path = sfx_format("%s/case-as-run.yaml", folder->path);
        }
        fclose(existing);
    }
    char *yaml = sfx_case_format(settings);
    char *text = sfx_format("%s%s", case_heading, yaml);
    int status = sfx_write_text(path, text);
    free(text);
    free(yaml);
    free(path);
    return status;
}

static int acquire(const struct sfx_options *options, struct sfx_folder *folder)
{
    bool inspected = folder->lock >= 0;
    SFX_TRY(options->folder ? sfx_make_folders(folder->path) : create_new_folder(folder));
    /* Another run may have made the folder meanwhile. */
    return inspected || !options->folder ? lock(folder) : inspect(options, folder);
}

static int claim(const struct sfx_options *options, const struct sfx_settings *settings,
                 struct sfx_folder *folder)
{
    bool resume = folder->resume;
    if (acquire(options, folder) != SFX_OK)
        return SFX_BAD_INPUT;
    if (folder->resume != resume)
        return sfx_fail(SFX_BAD_INPUT,
                        "another run has just written to %s; start again to go on from it",
                        folder->path);
    clear_drafts(folder);
    if (!resume) {
        clear_results(folder);
        return save_case(settings, folder);
    }
    SFX_TRY(save_case(settings, folder));
    unlinkat(folder->lock, "summary.json", 0);
    if (options->trace) /* the run before may have had more ranks */
        clear_fxt(folder);
    return SFX_OK;
}

int sfx_folder_claim(const struct sfx_options *options, const struct sfx_settings *settings,
                     struct sfx_folder *folder)
{
    return share(folder, sfx_rank() == 0 ? claim(options, settings, folder) : SFX_OK);
}

void sfx_folder_release(struct sfx_folder *folder)
{
    if (folder->lock >= 0)
        close(folder->lock);
}
