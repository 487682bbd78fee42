/* Decisions that depend on signals and the wall clock. Ranks see those at different times, so they
 * vote at agreed rounds and all act on the outcome at the next vote. */
#ifndef SFX_RUN_WATCH_H
#define SFX_RUN_WATCH_H

#include <mpi.h>
#include <stdbool.h>

struct sfx_decision {
    const char *stop; /* why, or NULL */
    bool checkpoint;
    bool save_series;
};

struct sfx_watch {
    double deadline, checkpoint_seconds; /* on the wall clock; infinite for none */
    double last_checkpoint, last_series, last_vote;
    int rounds_between_votes, rounds_to_vote;
    double ballot[4];
    MPI_Comm communicator;
    MPI_Request request;
};

/* SIGUSR1, SIGINT, SIGTERM, SIGHUP and SIGPIPE ask for a stop; a second SIGINT ends the program at
 * once. */
void sfx_watch_signals(void);

/* When a run that began at `started` must stop, to leave time for writing `bytes` per rank. */
double sfx_watch_deadline(double started, double wall_limit, double bytes);

/* All collective. */
void sfx_watch_start(struct sfx_watch *watch, double deadline, double checkpoint_seconds);
/* Call once a round. */
struct sfx_decision sfx_watch_poll(struct sfx_watch *watch);
/* For when the calls become rarer, as in a pause: the next one votes. */
void sfx_watch_hurry(struct sfx_watch *watch);
void sfx_watch_end(struct sfx_watch *watch);

#endif
