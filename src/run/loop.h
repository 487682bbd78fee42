/* The time loop. */
#ifndef SFX_RUN_LOOP_H
#define SFX_RUN_LOOP_H

#include "src/run/folder.h"
#include "src/run/plan.h"
#include "src/run/recorder.h"
#include "src/run/summary.h"
#include "src/run/trace.h"

struct sfx_run {
    const struct sfx_options *options;
    struct sfx_plan plan;
    struct sfx_folder folder;
    char *checkpoint_path;
    struct sfx_recorder series, profiles, probes; /* all zeros where the solver has none */
    struct sfx_output *output;
    struct sfx_clock now;
    int64_t checkpointed_step; /* -1 for none */
    struct sfx_outcome outcome;
    struct sfx_trace trace;
    struct sfx_live *live; /* NULL without --live */
};

/* Steps to the end, or until asked to stop, which sets the outcome's reason. */
int sfx_loop(struct sfx_run *run);

/* Does the work, which a trace shows under that name. */
int sfx_run_phase(struct sfx_run *run, const char *name, int (*work)(struct sfx_run *run));

/* Adds a record to the series, and to the profiles and probes if they are wanted. */
void sfx_record_tables(struct sfx_run *run);
int sfx_save_tables(struct sfx_run *run);
/* Writes the maps and the probes, if there are any. */
int sfx_save_site(struct sfx_run *run);
/* Fails if the solver finds that its state has diverged. */
int sfx_verify_state(struct sfx_run *run);

/* Saves the tables, and a checkpoint unless there is one of this step. */
int sfx_save_checkpoint(struct sfx_run *run);

#endif
