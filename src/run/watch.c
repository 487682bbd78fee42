#include "src/run/watch.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/portable.h"
#include "graphs/runtime/ranks.h"

static const double seconds_between_votes = 0.05;
static const double seconds_between_series = 10;

/* The largest value of any rank counts. */
enum ballot {
    STOP,
    CHECKPOINT,
    SAVE_SERIES,
    SECONDS
};

enum reason {
    NO_REASON,
    WALL_LIMIT,
    SIGNAL
};

static atomic_bool signalled;

static void note_signal(int number)
{
    (void)number;
    signalled = true;
}

void sfx_watch_signals(void)
{
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) /* as it is under nohup */
        sigaction(SIGHUP, &action, NULL);
    sigaction(SIGPIPE, &action, NULL); /* Ctrl-C also ends the `tee` that reads the log */
    action.sa_flags |= SA_RESETHAND;
    sigaction(SIGINT, &action, NULL);
}

double sfx_watch_deadline(double started, double wall_limit, double bytes)
{
    const double bytes_per_second = 100e6; /* a pessimistic disk, reading back included */
    const char *job_end = getenv("SLURM_JOB_END_TIME");
    double seconds = wall_limit;
    if (wall_limit == 0) {
        if (!job_end || strtod(job_end, NULL) <= 0)
            return INFINITY;
        seconds = strtod(job_end, NULL) - (double)time(NULL) + sfx_wall_seconds() - started;
        seconds -= fmin(fmax(0.1 * seconds, 2), 60); /* Slurm does not wait */
    }
    return started + seconds - fmin(bytes / bytes_per_second, 0.25 * fabs(seconds));
}

static void vote(struct sfx_watch *watch)
{
    double now = sfx_wall_seconds();
    watch->ballot[STOP] = signalled ? SIGNAL : now > watch->deadline ? WALL_LIMIT : NO_REASON;
    watch->ballot[CHECKPOINT] = now - watch->last_checkpoint > watch->checkpoint_seconds;
    watch->ballot[SAVE_SERIES] = now - watch->last_series > seconds_between_series;
    watch->ballot[SECONDS] = now - watch->last_vote;
    watch->last_vote = now;
    MPI_Iallreduce(MPI_IN_PLACE, watch->ballot, SFX_COUNT(watch->ballot), MPI_DOUBLE, MPI_MAX,
                   watch->communicator, &watch->request);
    watch->rounds_to_vote = watch->rounds_between_votes;
}

void sfx_watch_start(struct sfx_watch *watch, double deadline, double checkpoint_seconds)
{
    double now = sfx_wall_seconds();
    *watch =
        (struct sfx_watch){deadline, checkpoint_seconds, now, now, now, .rounds_between_votes = 1};
    MPI_Comm_dup(MPI_COMM_WORLD, &watch->communicator);
    vote(watch);
}

struct sfx_decision sfx_watch_poll(struct sfx_watch *watch)
{
    static const char *const reasons[] = {NULL, "the wall limit", "a signal"};
    if (--watch->rounds_to_vote > 0)
        return (struct sfx_decision){0};
    sfx_wait_politely(&watch->request);
    struct sfx_decision decision = {reasons[(int)watch->ballot[STOP]],
                                    watch->ballot[CHECKPOINT] > 0, watch->ballot[SAVE_SERIES] > 0};
    if (decision.checkpoint)
        watch->last_checkpoint = sfx_wall_seconds();
    if (decision.save_series)
        watch->last_series = sfx_wall_seconds();
    /* The first rounds are submitted faster than they run, so the spacing grows slowly. */
    if (watch->ballot[SECONDS] < seconds_between_votes)
        watch->rounds_between_votes++;
    else
        watch->rounds_between_votes = SFX_MAX(watch->rounds_between_votes * 3 / 4, 1);
    vote(watch);
    return decision;
}

void sfx_watch_hurry(struct sfx_watch *watch)
{
    watch->rounds_between_votes = watch->rounds_to_vote = 1;
}

void sfx_watch_end(struct sfx_watch *watch)
{
    sfx_wait_politely(&watch->request);
    MPI_Comm_free(&watch->communicator);
}
