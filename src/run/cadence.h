/* Things that happen every so many steps, or every so much simulated time. A cadence has no memory,
 * so a restarted run keeps to the same moments. */
#ifndef SFX_RUN_CADENCE_H
#define SFX_RUN_CADENCE_H

#include "base/clock.h"
#include "base/settings.h"

struct sfx_cadence {
    int64_t every;   /* 0 for none */
    double interval; /* 0 for none */
};

/* From the keys SECTION.every and SECTION.interval. */
struct sfx_cadence sfx_cadence_of(const struct sfx_settings *settings, const char *section);

/* Lowers `limit` to the cadence's first moment after `now`. */
void sfx_cadence_limit(struct sfx_cadence cadence, struct sfx_clock now, struct sfx_clock *limit);

/* Whether one of its moments lies after `before` and not after `now`. */
bool sfx_cadence_due(struct sfx_cadence cadence, struct sfx_clock before, struct sfx_clock now);

#endif
