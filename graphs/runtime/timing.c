/* A worker holds one task, or on a GPU a short queue that ends in order. So a task's time runs from
 * when the worker took it, or from the end of the task before if that is later, to its own end,
 * which StarPU announces once its kernels are done. Workers share nothing that they write. */
#include "graphs/runtime/timing.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "graphs/runtime/timeline.h"

enum {
    MOST_TIMES = 2 * SFX_MOST_CODELETS /* on cores and on GPUs */
};

struct account {
    _Atomic(const struct starpu_codelet *) codelet;
    int64_t tasks;
    _Atomic double seconds;
};

static struct ledger {
    _Alignas(64) atomic_int held;
    _Atomic double since, seconds, background_seconds;
    _Atomic(const char *) latest;
    atomic_llong tasks;
    struct account accounts[SFX_MOST_CODELETS];
} ledgers[STARPU_NMAXWORKERS];

static atomic_bool timed;

static const char *codelet_name(const struct account *account)
{
    const struct starpu_codelet *codelet = account->codelet;
    return codelet->name;
}

static struct account *account_of(struct ledger *ledger, const struct starpu_codelet *codelet)
{
    for (int i = 0; i < SFX_MOST_CODELETS; i++) {
        struct account *account = &ledger->accounts[i];
        if (!account->codelet)
            account->codelet = codelet;
        if (account->codelet == codelet)
            return account;
    }
    sfx_fatal("more than %d codelets to time", SFX_MOST_CODELETS);
}

void sfx_timing_begin(const struct starpu_codelet *codelet)
{
    struct ledger *ledger = &ledgers[starpu_worker_get_id()];
    ledger->latest = codelet->name;
    if (ledger->held++ == 0)
        ledger->since = sfx_wall_seconds();
}

static void end_task(void *argument)
{
    const struct starpu_codelet *codelet = argument;
    int worker = starpu_worker_get_id();
    struct ledger *ledger = &ledgers[worker];
    double now = sfx_wall_seconds();
    sfx_timeline_task(codelet->name, worker, ledger->since, now);
    if (timed) {
        struct account *account = account_of(ledger, codelet);
        account->tasks++;
        account->seconds = account->seconds + (now - ledger->since);
    }
    ledger->seconds = ledger->seconds + (now - ledger->since);
    ledger->since = now;
    ledger->held--;
    ledger->tasks++;
}

static void end_background_task(void *argument)
{
    struct ledger *ledger = &ledgers[starpu_worker_get_id()];
    double before = ledger->seconds;
    end_task(argument);
    ledger->background_seconds = ledger->background_seconds + (ledger->seconds - before);
}

void sfx_timing_attach(struct starpu_task *task)
{
    task->epilogue_callback_func = task->priority < 0 ? end_background_task : end_task;
    task->epilogue_callback_arg = task->cl;
}

int64_t sfx_tasks_run_by(int worker)
{
    return ledgers[worker].tasks;
}

int64_t sfx_tasks_run(enum starpu_worker_archtype kind)
{
    int64_t tasks = 0;
    for (int worker = 0; worker < (int)starpu_worker_get_count(); worker++)
        tasks += starpu_worker_get_type(worker) == kind ? ledgers[worker].tasks : 0;
    return tasks;
}

struct sfx_activity sfx_activity_of(int worker)
{
    struct ledger *ledger = &ledgers[worker];
    struct sfx_activity activity = {ledger->latest, ledger->seconds, ledger->background_seconds};
    if (ledger->held > 0)
        activity.seconds += sfx_wall_seconds() - ledger->since;
    for (int i = 0; i < SFX_MOST_CODELETS && ledger->accounts[i].codelet; i++) {
        activity.names[i] = codelet_name(&ledger->accounts[i]);
        activity.codelet_seconds[i] = ledger->accounts[i].seconds;
    }
    return activity;
}

void sfx_timing_enable(bool enabled)
{
    timed = enabled;
}

/* Adds to the entry of the same codelet and kind, or appends one. Returns the new count. */
static int merge(struct sfx_codelet_time *times, int count, struct sfx_codelet_time time)
{
    for (int i = 0; i < count; i++) {
        if (times[i].kind == time.kind && strcmp(times[i].name, time.name) == 0) {
            times[i].tasks += time.tasks;
            times[i].seconds += time.seconds;
            return count;
        }
    }
    times[count] = time;
    return count + 1;
}

static void sum_workers(struct sfx_codelet_time times[MOST_TIMES])
{
    int count = 0;
    for (int worker = 0; worker < (int)starpu_worker_get_count(); worker++) {
        const struct account *accounts = ledgers[worker].accounts;
        for (int i = 0; i < SFX_MOST_CODELETS && accounts[i].codelet && count < MOST_TIMES; i++) {
            struct sfx_codelet_time time = {.kind = starpu_worker_get_type(worker),
                                            .tasks = accounts[i].tasks,
                                            .seconds = accounts[i].seconds};
            snprintf(time.name, sizeof time.name, "%s", codelet_name(&accounts[i]));
            count = merge(times, count, time);
        }
    }
}

int sfx_timing_gather(struct sfx_codelet_time **times)
{
    struct sfx_codelet_time own[MOST_TIMES] = {0};
    sum_workers(own);
    int gathered = sfx_rank() == 0 ? sfx_rank_count() * MOST_TIMES : 0;
    struct sfx_codelet_time *all = sfx_alloc(SFX_MAX(gathered, 1), sizeof *all);
    MPI_Gather(own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, 0, MPI_COMM_WORLD);
    int count = 0;
    for (int i = 0; i < gathered; i++) {
        if (all[i].tasks > 0)
            count = merge(all, count, all[i]);
    }
    *times = all;
    return count;
}
