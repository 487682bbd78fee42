#include "src/run/summary.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/files.h"
#include "base/memory.h"
#include "codelets/isa.h"
#include "graphs/runtime/ranks.h"
#include "graphs/runtime/runtime.h"
#include "graphs/runtime/timing.h"
#include "graphs/runtime/traffic.h"

static double updates_per_second(const struct sfx_plan *plan, const struct sfx_outcome *outcome)
{
    double updates = plan->solver->unknowns * (double)(outcome->last.step - outcome->first.step);
    return updates > 0 ? updates / outcome->step_seconds : 0;
}

static json_int_t over_ranks(int64_t value)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    return value;
}

static json_t *diagnostic_value(const struct sfx_diagnostic *item)
{
    if (item->text)
        return json_string(item->text);
    return item->is_flag ? json_boolean(item->value != 0) : json_real(item->value);
}

/* JSON has no NaN; such a figure is null. */
static json_t *diagnostics_object(const struct sfx_diagnostics *diagnostics)
{
    json_t *object = json_object();
    for (int i = 0; i < diagnostics->count; i++) {
        const struct sfx_diagnostic *item = &diagnostics->items[i];
        json_t *value = diagnostic_value(item);
        json_object_set_new(object, item->name, value ? value : json_null());
    }
    return object;
}

static json_t *codelets_object(const struct sfx_codelet_time *times, int count)
{
    json_t *object = json_object();
    for (int i = 0; i < count; i++) {
        const struct sfx_codelet_time *time = &times[i];
        if (!json_object_get(object, time->name))
            json_object_set_new(object, time->name, json_object());
        json_object_set_new(
            json_object_get(object, time->name), time->kind == STARPU_CPU_WORKER ? "cpu" : "cuda",
            json_pack("{sI sf}", "tasks", (json_int_t)time->tasks, "seconds", time->seconds));
    }
    return object;
}

/* Null where the workers had no time to spend. */
static json_t *idle_share(const struct sfx_codelet_time *times, int count,
                          enum starpu_worker_archtype kind, double worker_seconds)
{
    double busy = 0;
    for (int i = 0; i < count; i++)
        busy += times[i].kind == kind ? times[i].seconds : 0;
    return worker_seconds > 0 ? json_real(fmax(0, 1 - busy / worker_seconds)) : json_null();
}

static void add_times(json_t *summary, const struct sfx_layout *layout, double step_seconds)
{
    struct sfx_codelet_time *times;
    int count = sfx_timing_gather(&times);
    json_t *cpu =
        idle_share(times, count, STARPU_CPU_WORKER, layout->all_cpu_workers * step_seconds);
    json_t *cuda =
        idle_share(times, count, STARPU_CUDA_WORKER, layout->all_cuda_workers * step_seconds);
    json_object_set_new(summary, "codelets", codelets_object(times, count));
    json_object_set_new(summary, "idle_share", json_pack("{so so}", "cpu", cpu, "cuda", cuda));
    free(times);
}

static void set_over_ranks(json_t *object, const char *key, int64_t value)
{
    json_object_set_new(object, key, json_integer(over_ranks(value)));
}

static void add_traffic(json_t *summary)
{
    struct sfx_traffic traffic = sfx_traffic_counted();
    json_t *bytes = json_object();
    set_over_ranks(bytes, "host_to_gpu", traffic.host_to_gpu);
    set_over_ranks(bytes, "gpu_to_host", traffic.gpu_to_host);
    set_over_ranks(bytes, "gpu_to_gpu", traffic.gpu_to_gpu);
    set_over_ranks(bytes, "between_ranks", traffic.between_ranks);
    json_object_set_new(summary, "bytes_moved", bytes);
    set_over_ranks(summary, "messages", traffic.messages);
}

static void add_layout(json_t *summary, const struct sfx_plan *plan)
{
    const struct sfx_layout *layout = &plan->layout;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    json_int_t cpu_tasks = over_ranks(sfx_tasks_run(STARPU_CPU_WORKER));
    json_int_t cuda_tasks = over_ranks(sfx_tasks_run(STARPU_CUDA_WORKER));
    json_int_t host_bytes = over_ranks((int64_t)usage.ru_maxrss * 1024);
    json_int_t gpu_bytes = over_ranks((int64_t)sfx_runtime_gpu_bytes());
    json_object_update_new(
        summary,
        json_pack("{si s{sisi} s{sIsI} si ss ss sI sI}", "ranks", sfx_rank_count(), "workers",
                  "cpu", layout->all_cpu_workers, "cuda", layout->all_cuda_workers, "tasks", "cpu",
                  cpu_tasks, "cuda", cuda_tasks, "tiles", plan->solver->tiling.count, "scheduler",
                  sfx_runtime_scheduler(), "instruction_set", sfx_isa_name(), "peak_memory_bytes",
                  host_bytes, "gpu_memory_bytes", gpu_bytes));
}

json_t *sfx_summary_make(const struct sfx_plan *plan, const struct sfx_outcome *outcome)
{
    static const char *const statuses[] = {"finished", "failed", "failed", "stopped"};
    json_t *summary = json_object();
    json_object_set_new(summary, "solver", json_string(plan->solver->type->schema.solver));
    json_object_set_new(summary, "version", json_string(SFX_VERSION));
    json_object_set_new(summary, "status", json_string(statuses[outcome->status]));
    if (outcome->reason)
        json_object_set_new(summary, "reason", json_string(outcome->reason));
    json_object_set_new(summary, "first_step", json_integer(outcome->first.step));
    json_object_set_new(summary, "steps", json_integer(outcome->last.step));
    json_object_set_new(summary, "time", json_real(outcome->last.time));
    json_object_set_new(summary, "unknowns", json_integer((json_int_t)plan->solver->unknowns));
    json_object_set_new(summary, "wall_seconds", json_real(outcome->wall_seconds));
    json_object_set_new(summary, "step_seconds", json_real(outcome->step_seconds));
    json_object_set_new(summary, "updates_per_second",
                        json_real(updates_per_second(plan, outcome)));
    add_layout(summary, plan);
    add_times(summary, &plan->layout, outcome->step_seconds);
    add_traffic(summary);
    if (outcome->status == SFX_OK || outcome->status == SFX_STOPPED)
        json_object_set_new(summary, "state_hash",
                            json_sprintf("%016" PRIx64, outcome->state_hash));
    if (json_object_size(outcome->errors) > 0)
        json_object_set(summary, "errors", outcome->errors);
    json_object_set_new(summary, "diagnostics", diagnostics_object(&outcome->diagnostics));
    return summary;
}

int sfx_summary_write(const json_t *summary, const char *folder)
{
    char *json = json_dumps(summary, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    char *text = sfx_format("%s\n", json);
    char *path = sfx_format("%s/summary.json", folder);
    int status = sfx_rank() == 0 ? sfx_write_text(path, text) : SFX_OK;
    free(path);
    free(text);
    free(json);
    return sfx_agree(status);
}

const char *sfx_diagnostic_text(const struct sfx_diagnostic *item, struct sfx_words *number)
{
    if (item->text)
        return item->text;
    if (item->is_flag)
        return item->value != 0 ? "yes" : "no";
    snprintf(number->text, sizeof number->text, "%.5g", item->value);
    return isnan(item->value) ? NULL : number->text;
}

static void print_figures(const struct sfx_outcome *outcome)
{
    for (int i = 0; i < outcome->diagnostics.count; i++) {
        const struct sfx_diagnostic *item = &outcome->diagnostics.items[i];
        struct sfx_words number;
        const char *value = sfx_diagnostic_text(item, &number),
                   *unit = item->unit ? item->unit : "";
        if (value)
            sfx_say("  %-26s %s%s%s\n", item->name, value, *unit ? " " : "", unit);
    }
    const char *name;
    json_t *norms;
    json_object_foreach(outcome->errors, name, norms)
    {
        sfx_say("  error of %-17s l2 %.4g, max %.4g\n", name,
                json_real_value(json_object_get(norms, "l2")),
                json_real_value(json_object_get(norms, "max")));
    }
    if (outcome->diagnostics.remark)
        sfx_say("note       %s\n", outcome->diagnostics.remark);
}

void sfx_summary_print(const struct sfx_plan *plan, const struct sfx_outcome *outcome,
                       const char *folder)
{
    sfx_say("%-10s %s after %s", outcome->reason ? "stopped" : "finished",
            sfx_moment_text(outcome->last, plan->solver->time).text,
            sfx_seconds_text(outcome->wall_seconds).text);
    if (outcome->last.step > outcome->first.step)
        sfx_say(", at %s updates/s", sfx_count_text(updates_per_second(plan, outcome)).text);
    sfx_say("\n");
    if (outcome->reason)
        sfx_say("note       %s stopped the run; go on with -o %s --restart\n", outcome->reason,
                folder);
    else
        print_figures(outcome);
    sfx_say("results    %s\n", folder);
}
