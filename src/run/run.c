#include "src/run/run.h"

#include <stdlib.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "graphs/runtime/runtime.h"
#include "graphs/site.h"
#include "src/live/live.h"
#include "src/run/checkpoint.h"
#include "src/run/errors.h"
#include "src/run/loop.h"
#include "src/run/print.h"
#include "src/run/report.h"
#include "src/run/surface.h"

static int restore(struct sfx_run *run)
{
    struct sfx_plan *plan = &run->plan;
    struct sfx_checkpoint checkpoint = {run->checkpoint_path, plan->settings, plan->solver,
                                        run->series.history, run->profiles.history};
    checkpoint.probes = run->probes.history;
    int status = sfx_checkpoint_read(&checkpoint);
    run->probes.history = checkpoint.probes;
    run->series.history = checkpoint.history;
    run->profiles.history = checkpoint.profiles;
    SFX_TRY(status);
    const double *last = sfx_record(&checkpoint.history, checkpoint.history.count - 1);
    run->series.history.count -= checkpoint.last_is_extra;
    run->now = (struct sfx_clock){(int64_t)last[SFX_RECORD_STEP], last[SFX_RECORD_TIME]};
    run->checkpointed_step = run->now.step;
    if (run->now.step > plan->end.step || run->now.time > plan->end.time)
        return sfx_refuse(plan->settings, "time",
                          "the checkpoint, at step %lld and time %g, is beyond this end",
                          (long long)run->now.step, run->now.time);
    sfx_say("restart    from step %lld\n", (long long)run->now.step);
    return sfx_agree(plan->solver->type->start(plan->solver, run->now, last + SFX_RECORD_TOTALS));
}

static void start_recorders(struct sfx_run *run)
{
    struct sfx_solver *solver = run->plan.solver;
    run->series = (struct sfx_recorder){solver, solver->type->submit_measure};
    sfx_recorder_start(&run->series, solver->sums, solver->maxima);
    if (solver->profile_count > 0) {
        run->profiles = (struct sfx_recorder){solver, solver->type->submit_profiles};
        sfx_recorder_start(&run->profiles, solver->profile_sums, 0);
    }
    const struct sfx_site *site = solver->site;
    if (site && site->probe_count > 0) {
        run->probes = (struct sfx_recorder){solver, site->submit_probes};
        sfx_recorder_start(&run->probes, site->probe_count * site->signal_count, 0);
    }
}

/* Everything that can refuse the input comes before the first write. */
static int prepare(struct sfx_run *run)
{
    struct sfx_plan *plan = &run->plan;
    struct sfx_solver *solver = plan->solver;
    SFX_TRY(sfx_plan_allocate(plan, !run->folder.resume));
    start_recorders(run);
    if (run->folder.resume) {
        run->checkpoint_path = sfx_format("%s/checkpoint.nc", run->folder.path);
        SFX_TRY(restore(run));
        if (plan->output.fields)
            SFX_TRY(sfx_output_check_earlier(run->folder.path));
    } else {
        SFX_TRY(sfx_agree(solver->type->start(solver, run->now, NULL)));
    }
    SFX_TRY(sfx_folder_claim(run->options, plan->settings, &run->folder));
    if (!run->checkpoint_path)
        run->checkpoint_path = sfx_format("%s/checkpoint.nc", run->folder.path);
    return SFX_OK;
}

static int finish(struct sfx_run *run)
{
    struct sfx_plan *plan = &run->plan;
    SFX_TRY(sfx_verify_state(run));
    sfx_record_tables(run);
    const struct sfx_history *history = sfx_recorder_history(&run->series);
    plan->solver->type->conclude(plan->solver, history, &run->outcome.diagnostics);
    SFX_TRY(sfx_output_final(run->output, run->now));
    if (sfx_flag(plan->settings, "checkpoint.enabled"))
        SFX_TRY(sfx_save_checkpoint(run));
    else
        SFX_TRY(sfx_save_tables(run));
    SFX_TRY(sfx_output_wait(run->output));
    return sfx_errors_measure(plan->settings, plan->solver, run->now, run->outcome.errors);
}

static int record_start(struct sfx_run *run)
{
    sfx_record_tables(run);
    SFX_TRY(sfx_output_record(run->output, run->now));
    return sfx_output_wait(run->output);
}

static int produce(struct sfx_run *run)
{
    SFX_TRY(sfx_surface_save(run->plan.solver, &run->folder));
    if (run->now.step == 0)
        SFX_TRY(sfx_run_phase(run, "first output", record_start));
    SFX_TRY(sfx_loop(run));
    SFX_TRY(run->outcome.reason ? sfx_save_checkpoint(run)
                                : sfx_run_phase(run, "final output", finish));
    SFX_TRY(sfx_save_site(run));
    run->outcome.state_hash = sfx_state_hash(run->plan.solver);
    return SFX_OK;
}

/* They show how a run came to fail. The failure's message stands, whatever becomes of them. */
static void salvage_tables(struct sfx_run *run)
{
    char *message = sfx_format("%s", sfx_error_message());
    sfx_save_tables(run);
    sfx_error_set("%s", message);
    free(message);
}

/* The summary comes last. That of a failure is tried even if the page cannot be written. */
static int write_outcome(struct sfx_run *run)
{
    json_t *summary = sfx_summary_make(&run->plan, &run->outcome);
    int status = sfx_report_write(run, summary);
    if (status == SFX_OK || run->outcome.status == SFX_FAILED)
        status = sfx_summary_write(summary, run->folder.path);
    json_decref(summary);
    return status;
}

static int report(struct sfx_run *run, int status)
{
    struct sfx_outcome *outcome = &run->outcome;
    outcome->last = run->now;
    outcome->wall_seconds = sfx_wall_seconds() - run->options->started;
    if (status != SFX_OK) {
        char *message = sfx_format("%s", sfx_error_message());
        outcome->status = SFX_FAILED;
        outcome->reason = message;
        write_outcome(run); /* if the disk allows */
        sfx_error_set("%s", message);
        free(message);
        return SFX_FAILED;
    }
    outcome->status = outcome->reason ? SFX_STOPPED : SFX_OK;
    SFX_TRY(write_outcome(run));
    sfx_summary_print(&run->plan, outcome, run->folder.path);
    return outcome->status;
}

static int execute(struct sfx_run *run)
{
    SFX_TRY(prepare(run));
    run->outcome.first = run->now;
    sfx_trace_start(&run->trace, run->folder.path);
    int status = sfx_output_open(run->plan.solver, run->folder.path, run->plan.output,
                                 run->checkpointed_step, &run->output);
    if (status == SFX_OK) {
        status = produce(run);
        if (status != SFX_OK)
            salvage_tables(run);
    }
    status = sfx_output_close(run->output, status);
    return report(run, sfx_trace_finish(&run->trace, run->folder.path, status));
}

int sfx_run(const struct sfx_options *options)
{
    struct sfx_run run = {.options = options, .folder.lock = -1, .checkpointed_step = -1};
    run.outcome.errors = json_object();
    int status = sfx_plan_make(options, &run.plan);
    if (status == SFX_OK)
        status = sfx_folder_inspect(options, run.plan.solver, &run.folder);
    if (status == SFX_OK)
        status = sfx_surface_inspect(run.plan.solver, options, &run.folder);
    if (status == SFX_OK)
        status = sfx_trace_prepare(options, &run.trace);
    if (status == SFX_OK) {
        sfx_plan_print(&run.plan);
        sfx_surface_print(run.plan.solver);
    }
    if (status == SFX_OK && options->live)
        status = sfx_live_open(&run);
    if (status == SFX_OK)
        status = sfx_runtime_start(&run.plan.layout);
    bool started = status == SFX_OK;
    if (started) {
        status = execute(&run);
        sfx_runtime_wait();
    }
    sfx_live_close(run.live, status);
    sfx_recorder_release(&run.series);
    sfx_recorder_release(&run.profiles);
    sfx_recorder_release(&run.probes);
    sfx_plan_release(&run.plan);
    if (started)
        sfx_runtime_stop();
    sfx_fxt_release();
    sfx_folder_release(&run.folder);
    json_decref(run.outcome.errors);
    free(run.checkpoint_path);
    return status;
}

/* Formulas are checked by evaluating them everywhere, unless that would take long, or more
 * memory than is polite on a login node. */
int sfx_check(const struct sfx_options *options)
{
    const double most_evaluated = 3e7;
    const double most_bytes = 512 << 20;
    struct sfx_plan plan = {0};
    int status = sfx_plan_make(options, &plan);
    if (status == SFX_OK) {
        sfx_plan_print(&plan);
        sfx_surface_print(plan.solver);
    }
    bool started =
        status == SFX_OK && plan.solver->unknowns <= most_evaluated && plan.bytes <= most_bytes;
    if (started) {
        plan.layout.cuda_workers = 0;
        plan.layout.cpu_workers = 1;
        status = sfx_runtime_start(&plan.layout);
        started = status == SFX_OK;
    }
    if (started)
        status = sfx_plan_allocate(&plan, true);
    if (started && status == SFX_OK)
        status = sfx_agree(plan.solver->type->start(plan.solver, (struct sfx_clock){0}, NULL));
    if (status == SFX_OK)
        status = sfx_surface_export(plan.solver, options);
    if (status == SFX_OK)
        sfx_say("valid      %s%s\n", options->operand,
                started ? "" : " (too large to try its formulas at every point)");
    sfx_plan_release(&plan);
    if (started)
        sfx_runtime_stop();
    return status;
}
