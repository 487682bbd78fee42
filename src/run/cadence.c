#include "src/run/cadence.h"

#include <math.h>
#include <stdio.h>

/* In intervals: moments closer than this are one, as 3 x 0.1 and 0.3 should be. */
static const double slack = 1e-9;

struct sfx_cadence sfx_cadence_of(const struct sfx_settings *settings, const char *section)
{
    struct sfx_path every;
    struct sfx_path interval;
    snprintf(every.text, sizeof every.text, "%s.every", section);
    snprintf(interval.text, sizeof interval.text, "%s.interval", section);
    return (struct sfx_cadence){
        sfx_has(settings, every.text) ? sfx_integer(settings, every.text) : 0,
        sfx_has(settings, interval.text) ? sfx_number(settings, interval.text) : 0,
    };
}

static double intervals_passed(struct sfx_cadence cadence, struct sfx_clock now)
{
    return floor(now.time / cadence.interval + slack);
}

void sfx_cadence_limit(struct sfx_cadence cadence, struct sfx_clock now, struct sfx_clock *limit)
{
    if (cadence.every)
        limit->step = SFX_MIN(limit->step, (now.step / cadence.every + 1) * cadence.every);
    if (cadence.interval > 0) {
        double next = (intervals_passed(cadence, now) + 1) * cadence.interval;
        /* An interval below the round-off of the time would stop the clock. */
        if (next > now.time && next < limit->time - slack * cadence.interval)
            limit->time = next;
    }
}

bool sfx_cadence_due(struct sfx_cadence cadence, struct sfx_clock before, struct sfx_clock now)
{
    if (cadence.every)
        return now.step / cadence.every > before.step / cadence.every;
    return cadence.interval > 0 &&
           intervals_passed(cadence, now) > intervals_passed(cadence, before);
}
