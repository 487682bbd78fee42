/* What the files of a study share.
 *
 * The plan says all that a study does. Its `points` are the
 * layouts to time. A run is one point in one round, and leaves its outcome in a folder of its own,
 * so that the state of a study is nothing but its files. */
#ifndef SFX_STUDY_PARTS_H
#define SFX_STUDY_PARTS_H

#include "base/settings.h"
#include "src/page/table.h"
#include "src/study/options.h"

/* The timed rounds count from 1. */
enum {
    SFX_PILOT_ROUND = -1, /* once per device, under the default policy and with nothing pinned */
    SFX_CALIBRATION_ROUND = 0
};

struct sfx_study {
    json_t *plan;
    const char *folder;
    char *runs; /* the folder of the runs' folders */
    int lock;
};

static inline json_t *sfx_study_points(const json_t *plan)
{
    return json_object_get(plan, "points");
}

static inline bool sfx_study_scales(const json_t *plan)
{
    return !sfx_json_is(plan, "kind", "schedulers");
}

/* plan.c. Validates the case and writes nothing. The plan is to be freed also after a failure. */
int sfx_study_plan(const struct sfx_study_options *options, json_t **plan);
/* Ranks times workers per rank. */
int sfx_point_resources(const json_t *point);
/* The first point on the same device. */
const json_t *sfx_point_pilot(const json_t *plan, const json_t *point);

/* growth.c. Appends the overrides that make the domain `growth` times as large. */
int sfx_study_grow(const struct sfx_settings *settings, int growth, json_t *overrides);

/* command.c. The words that start `starflux VERB CASE` on a point's ranks and workers. */
json_t *sfx_study_command(const json_t *plan, const json_t *point, const char *verb,
                          const char *case_path);
void sfx_add_overrides(json_t *command, const json_t *overrides);

/* folder.c. Claiming creates the folder, or takes up the same study in it. */
int sfx_study_claim(const struct sfx_study_options *options, struct sfx_study *study);
/* Loads the plan, beside any other jobs of the study. */
int sfx_study_open(struct sfx_study *study);

/* machine.c. Saves a description of this host and this build among the runs. */
int sfx_study_save_machine(const struct sfx_study *study);

/* runs.c. Does the runs that have no outcome yet, on `ranks` ranks or, for 0, on any number. */
int sfx_study_run(const struct sfx_study *study, int ranks);
/* Its `status`, and a `reason` or its `summary`; NULL if the run has not ended. */
json_t *sfx_study_outcome(const struct sfx_study *study, const json_t *point, int round);

/* slurm.c */
int sfx_study_write_jobs(const struct sfx_study *study, const json_t *sbatch_options);

/* answers.c. Judges the last of some finished runs' summaries by those before it. Sets the run's
 * `answer` to "identical", "close" or "differs", the last with a `reason`. */
void sfx_study_judge(const json_t *plan, const json_t *summaries, json_t *run);

/* results.c. The contents of study.json. */
json_t *sfx_study_results(const struct sfx_study *study);

/* tables.c */
struct sfx_table sfx_study_runs_table(const json_t *results);
struct sfx_table sfx_study_points_table(const json_t *results);

/* page.c. The caller frees the HTML. */
char *sfx_study_page(const json_t *results);

#endif
