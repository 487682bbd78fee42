/* Carries frames from the tasks to the board, on a thread of its own in each rank, so that the time
 * loop waits neither for a copy from a GPU nor for another rank. */
#ifndef SFX_LIVE_COURIER_H
#define SFX_LIVE_COURIER_H

#include "src/frame/scenes.h"
#include "src/live/board.h"

struct sfx_courier;

struct sfx_parcel {
    struct sfx_scene scene;
    struct sfx_clock clock;
    const char *state; /* of the run */
    bool census;       /* it also brings the workers */
    bool refit;        /* its colour scale owes nothing to the frames before */
};

/* These three are collective. */
struct sfx_courier *sfx_courier_start(struct sfx_solver *solver, struct sfx_board *board);
/* Submits the tasks that reduce the snapshot. */
void sfx_courier_send(struct sfx_courier *courier, struct sfx_parcel parcel);
/* Delivers what is under way first. */
void sfx_courier_stop(struct sfx_courier *courier);

/* Call once a round. Tasks of low priority would never run on a worker that always has others, so
 * it waits for those of a frame that is some rounds old. */
void sfx_courier_age(struct sfx_courier *courier);
int sfx_courier_under_way(struct sfx_courier *courier);
/* Until no frame is under way. */
void sfx_courier_wait(struct sfx_courier *courier);

#endif
