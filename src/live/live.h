/* `--live`: lets a browser watch and steer a run. Every function is collective. */
#ifndef SFX_LIVE_LIVE_H
#define SFX_LIVE_LIVE_H

#include "src/run/loop.h"
#include "src/run/progress.h"

/* The same on all ranks. */
struct sfx_steering {
    bool pause, stop;
};

/* Takes the port and prints the address. Leaves the run's `live` for sfx_live_close, even on
 * failure. */
int sfx_live_open(struct sfx_run *run);
/* Tells the viewers how the run ended. Accepts NULL. */
void sfx_live_close(struct sfx_live *live, int status);

/* These two enclose the time loop. */
void sfx_live_begin(struct sfx_live *live);
int sfx_live_end(struct sfx_live *live, int status);

/* Shortens the next round for the frame rate's sake, where that changes no result. */
void sfx_live_limit(const struct sfx_live *live, struct sfx_clock *limit);
/* Call after each round, and over and over during a pause. `recorded` says that the output has just
 * taken a snapshot. */
int sfx_live_attend(struct sfx_live *live, const struct sfx_progress *progress, bool recorded,
                    struct sfx_steering *steering);
/* Sleeps for a moment, and so do the workers. No task of the run may be left. */
void sfx_live_rest(struct sfx_live *live);

#endif
