/* A bar on a terminal; plain lines in a log. */
#ifndef SFX_RUN_PROGRESS_H
#define SFX_RUN_PROGRESS_H

#include <stdbool.h>

#include "base/clock.h"

struct sfx_progress {
    struct sfx_clock first, end;
    double unknowns;
    double started, shown; /* on the wall clock; a pause moves the first */
    bool terminal, bar_drawn;
};

struct sfx_estimate {
    double done;          /* the share of the whole run */
    double rate;          /* updates a second */
    double elapsed, left; /* seconds */
};

struct sfx_progress sfx_progress_start(struct sfx_clock first, struct sfx_clock end,
                                       double unknowns);
struct sfx_estimate sfx_progress_estimate(const struct sfx_progress *progress,
                                          struct sfx_clock now);
void sfx_progress_show(struct sfx_progress *progress, struct sfx_clock now);
void sfx_progress_end(struct sfx_progress *progress);

#endif
