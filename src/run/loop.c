#include "src/run/loop.h"

#include <math.h>

#include "graphs/runtime/ranks.h"
#include "graphs/runtime/runtime.h"
#include "graphs/runtime/timeline.h"
#include "graphs/runtime/timing.h"
#include "graphs/runtime/traffic.h"
#include "src/live/live.h"
#include "src/output/site/site.h"
#include "src/run/cadence.h"
#include "src/run/checkpoint.h"
#include "src/run/progress.h"
#include "src/run/watch.h"

struct loop {
    struct sfx_run *run;
    struct sfx_cadence fields, series, profiles, probes, checkpoints;
    struct sfx_watch watch;
    struct sfx_progress progress;
    double resumed; /* when the stepping last did, on the wall clock */
    void *stepping; /* its phase in the timeline */
};

int sfx_run_phase(struct sfx_run *run, const char *name, int (*work)(struct sfx_run *run))
{
    void *phase = sfx_timeline_phase(name);
    int status = work(run);
    sfx_timeline_end(phase);
    return status;
}

void sfx_record_tables(struct sfx_run *run)
{
    sfx_recorder_add(&run->series, run->now);
    if (run->plan.output.profiles)
        sfx_recorder_add(&run->profiles, run->now);
    if (run->probes.solver)
        sfx_recorder_add(&run->probes, run->now);
}

static int record_fields(struct sfx_run *run)
{
    return sfx_output_record(run->output, run->now);
}

int sfx_save_tables(struct sfx_run *run)
{
    const struct sfx_history *series = sfx_recorder_history(&run->series);
    return sfx_output_tables(run->output, series, sfx_recorder_history(&run->profiles));
}

int sfx_save_site(struct sfx_run *run)
{
    if (!run->plan.solver->site)
        return SFX_OK;
    SFX_TRY(sfx_output_wait(run->output));
    /* Maps are asked for by name, so they are drawn even where the fields are not written. */
    const struct sfx_settings *settings = run->plan.settings;
    bool pictures = !sfx_has(settings, "output.pictures") || sfx_flag(settings, "output.pictures");
    return sfx_site_write(run->plan.solver, sfx_recorder_history(&run->probes), run->folder.path,
                          pictures);
}

int sfx_verify_state(struct sfx_run *run)
{
    struct sfx_solver *solver = run->plan.solver;
    return solver->type->verify ? solver->type->verify(solver, run->now) : SFX_OK;
}

static int save_checkpoint(struct sfx_run *run)
{
    SFX_TRY(sfx_save_tables(run));
    if (run->checkpointed_step == run->now.step)
        return SFX_OK;
    SFX_TRY(sfx_verify_state(run));
    /* The checkpoint vouches for every record before it. */
    SFX_TRY(sfx_output_sync(run->output));
    struct sfx_checkpoint checkpoint = {run->checkpoint_path, run->plan.settings, run->plan.solver};
    checkpoint.last_is_extra = sfx_recorder_add(&run->series, run->now);
    checkpoint.history = *sfx_recorder_history(&run->series);
    checkpoint.profiles = *sfx_recorder_history(&run->profiles);
    if (run->probes.solver) {
        checkpoint.probes = *sfx_recorder_history(&run->probes);
        checkpoint.probe_sums = run->plan.solver->site->probe_sums;
        run->plan.solver->site->fetch_probe_sums(run->plan.solver);
    }
    run->series.history.count -= checkpoint.last_is_extra;
    run->checkpointed_step = run->now.step;
    return sfx_checkpoint_write(&checkpoint);
}

int sfx_save_checkpoint(struct sfx_run *run)
{
    return sfx_run_phase(run, "checkpoint", save_checkpoint);
}

/* The stepping is timed from when all ranks begin until the last task of any has ended. */
static void meet_and_measure(bool measure)
{
    sfx_runtime_wait();
    sfx_agree(SFX_OK);
    sfx_timing_enable(measure);
    sfx_traffic_enable(measure);
}

static void resume_clock(struct loop *loop)
{
    meet_and_measure(true);
    loop->stepping = sfx_timeline_phase("stepping");
    loop->resumed = sfx_wall_seconds();
}

static void pause_clock(struct loop *loop)
{
    meet_and_measure(false);
    loop->run->outcome.step_seconds += sfx_wall_seconds() - loop->resumed;
    sfx_timeline_end(loop->stepping);
}

static bool at_end(const struct sfx_run *run)
{
    return run->now.step >= run->plan.end.step || run->now.time >= run->plan.end.time;
}

static int judge_series(const struct sfx_run *run)
{
    const struct sfx_solver *solver = run->plan.solver;
    int arrived = run->series.history.count - run->series.unread;
    if (!solver->type->judge || arrived == 0)
        return SFX_OK;
    return solver->type->judge(solver, sfx_record(&run->series.history, arrived - 1));
}

static int save_all(struct sfx_run *run)
{
    SFX_TRY(sfx_save_checkpoint(run));
    return sfx_save_site(run);
}

/* Signals, the wall limit and the checkpoints on the wall clock hold in a pause too. */
static int sit_out_pause(struct loop *loop, struct sfx_steering *steering)
{
    struct sfx_run *run = loop->run;
    double stepped = sfx_wall_seconds() - loop->progress.started;
    SFX_TRY(sfx_output_wait(run->output));
    sfx_watch_hurry(&loop->watch);
    while (steering->pause && !steering->stop && !run->outcome.reason) {
        sfx_live_rest(run->live);
        loop->progress.started = sfx_wall_seconds() - stepped;
        SFX_TRY(sfx_live_attend(run->live, &loop->progress, false, steering));
        struct sfx_decision decision = sfx_watch_poll(&loop->watch);
        run->outcome.reason = decision.stop;
        if (decision.checkpoint)
            SFX_TRY(save_all(run));
    }
    return SFX_OK;
}

static int attend_viewers(struct loop *loop, bool recorded)
{
    struct sfx_run *run = loop->run;
    struct sfx_steering steering;
    SFX_TRY(sfx_live_attend(run->live, &loop->progress, recorded, &steering));
    if (steering.pause) {
        pause_clock(loop);
        int status = sit_out_pause(loop, &steering);
        resume_clock(loop);
        SFX_TRY(status);
    }
    if (steering.stop && !run->outcome.reason)
        run->outcome.reason = "the live page";
    return SFX_OK;
}

static int run_round(struct loop *loop)
{
    struct sfx_run *run = loop->run;
    struct sfx_solver *solver = run->plan.solver;
    struct sfx_clock before = run->now;
    struct sfx_clock limit = run->plan.end;
    sfx_cadence_limit(loop->fields, before, &limit);
    sfx_cadence_limit(loop->series, before, &limit);
    sfx_cadence_limit(loop->profiles, before, &limit);
    sfx_cadence_limit(loop->probes, before, &limit);
    sfx_cadence_limit(loop->checkpoints, before, &limit);
    if (run->live)
        sfx_live_limit(run->live, &limit);

    SFX_TRY(solver->type->submit_steps(solver, &run->now, limit));
    if (at_end(run))
        return SFX_OK;
    if (sfx_cadence_due(loop->series, before, run->now)) {
        sfx_recorder_add(&run->series, run->now);
        SFX_TRY(judge_series(run));
    }
    if (sfx_cadence_due(loop->profiles, before, run->now))
        sfx_recorder_add(&run->profiles, run->now);
    if (sfx_cadence_due(loop->probes, before, run->now))
        sfx_recorder_add(&run->probes, run->now);
    bool records_fields = sfx_cadence_due(loop->fields, before, run->now);
    if (records_fields)
        SFX_TRY(sfx_run_phase(run, "output", record_fields));
    sfx_submit_throttle();
    sfx_progress_show(&loop->progress, run->now);

    struct sfx_decision decision = sfx_watch_poll(&loop->watch);
    run->outcome.reason = decision.stop;
    if (decision.checkpoint || sfx_cadence_due(loop->checkpoints, before, run->now)) {
        pause_clock(loop);
        SFX_TRY(save_all(run));
        resume_clock(loop);
    } else if (decision.save_series) {
        SFX_TRY(sfx_run_phase(run, "output", sfx_save_tables));
    }
    return run->live ? attend_viewers(loop, records_fields) : SFX_OK;
}

int sfx_loop(struct sfx_run *run)
{
    const struct sfx_plan *plan = &run->plan;
    struct loop loop = {.run = run, .series = sfx_cadence_of(plan->settings, "output.series")};
    double checkpoint_seconds = INFINITY;
    if (plan->output.fields)
        loop.fields = sfx_cadence_of(plan->settings, "output");
    if (plan->output.profiles)
        loop.profiles = sfx_cadence_of(plan->settings, "output.profiles");
    if (run->probes.solver)
        loop.probes = sfx_cadence_of(plan->settings, "output.probes");
    if (sfx_flag(plan->settings, "checkpoint.enabled")) {
        loop.checkpoints = sfx_cadence_of(plan->settings, "checkpoint");
        checkpoint_seconds = 60 * sfx_number(plan->settings, "checkpoint.wall_minutes");
    }
    double deadline =
        sfx_watch_deadline(run->options->started, run->options->wall_limit, plan->solver->bytes);

    if (run->live)
        sfx_live_begin(run->live);
    resume_clock(&loop);
    sfx_watch_start(&loop.watch, deadline, checkpoint_seconds);
    loop.progress = sfx_progress_start(run->now, plan->end, plan->solver->unknowns);
    int status = run->options->paused && !at_end(run) ? attend_viewers(&loop, false) : SFX_OK;
    while (status == SFX_OK && !at_end(run) && !run->outcome.reason)
        status = run_round(&loop);
    pause_clock(&loop);
    sfx_progress_end(&loop.progress);
    sfx_watch_end(&loop.watch);
    return run->live ? sfx_live_end(run->live, status) : status;
}
