/* Job scripts, one per rank count, each of which does its share of the study. */
#include <stdlib.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/memory.h"
#include "src/run/print.h"
#include "src/study/parts.h"
#include "src/study/process.h"

/* As one word of the shell, whatever it holds. The caller frees it. */
static char *quote(const char *text)
{
    char *word = sfx_format("'");
    for (; *text; text++)
        sfx_append(&word, "%s%c", *text == '\'' ? "'\\'" : "", *text);
    sfx_append(&word, "'");
    return word;
}

static int save_script(const char *jobs, const char *name, char *text)
{
    SFX_TRY(sfx_save_text(jobs, name, text));
    char *path = sfx_format("%s/%s", jobs, name);
    mode_t mask = umask(0);
    umask(mask);
    int status = chmod(path, 0777 & ~mask) == 0 ? SFX_OK : sfx_fail_file("write", path);
    free(path);
    return status;
}

/* 0 where a run chooses. */
static int most_workers(const json_t *plan)
{
    int workers = 0;
    SFX_EACH (point, sfx_study_points(plan))
        workers = SFX_MAX(workers, sfx_json_count(point, "workers"));
    return workers;
}

static char *job_script(const json_t *plan, int ranks, const char *quoted_folder,
                        const json_t *sbatch_options)
{
    char *text = sfx_format("#!/bin/sh\n#SBATCH --job-name=starflux-%s-%d\n#SBATCH --ntasks=%d\n",
                            sfx_json_text(plan, "kind"), ranks, ranks);
    if (most_workers(plan) > 0)
        sfx_append(&text, "#SBATCH --cpus-per-task=%d\n", most_workers(plan));
    sfx_append(&text, "#SBATCH --exclusive\n");
    SFX_EACH (option, sbatch_options)
        sfx_append(&text, "#SBATCH %s\n", json_string_value(option));
    char *program = quote(sfx_program());
    sfx_append(&text,
               "\n# Some versions of srun do not inherit --cpus-per-task.\n"
               "[ -z \"$SLURM_CPUS_PER_TASK\" ] || "
               "export SRUN_CPUS_PER_TASK=\"$SLURM_CPUS_PER_TASK\"\n"
               "exec %s study job %s --ranks %d\n",
               program, quoted_folder, ranks);
    free(program);
    return text;
}

static int write_scripts(const json_t *plan, const char *jobs, const char *quoted_folder,
                         const json_t *sbatch_options)
{
    char *submit = sfx_format("#!/bin/sh\n# Submits the jobs; arguments go to sbatch. The first "
                              "job has the pilot run, which the others need.\n"
                              "set -e\ncd %s/study-jobs\n",
                              quoted_folder);
    int status = sfx_make_folders(jobs);
    int written = 0;
    SFX_EACH (point, sfx_study_points(plan)) {
        int ranks = sfx_json_count(point, "ranks");
        if (ranks <= written || status != SFX_OK)
            continue;
        char *name = sfx_format("ranks-%d.sh", ranks);
        status = save_script(jobs, name, job_script(plan, ranks, quoted_folder, sbatch_options));
        if (written == 0)
            sfx_append(&submit, "first=$(sbatch --parsable \"$@\" %s)\necho \"$first\"\n", name);
        else
            sfx_append(&submit,
                       "sbatch --parsable --dependency=\"afterany:${first%%%%;*}\" \"$@\" %s\n",
                       name);
        free(name);
        written = ranks;
    }
    if (status == SFX_OK)
        return save_script(jobs, "submit.sh", submit);
    free(submit);
    return status;
}

int sfx_study_write_jobs(const struct sfx_study *study, const json_t *sbatch_options)
{
    char *folder = realpath(study->folder, NULL);
    if (!folder)
        return sfx_fail_file("find", study->folder);
    char *jobs = sfx_format("%s/study-jobs", folder);
    char *quoted = quote(folder);
    int status = write_scripts(study->plan, jobs, quoted, sbatch_options);
    if (status == SFX_OK)
        sfx_say("submit      %s/study-jobs/submit.sh\nthen        starflux study collect %s\n",
                quoted, quoted);
    free(quoted);
    free(jobs);
    free(folder);
    return status;
}
