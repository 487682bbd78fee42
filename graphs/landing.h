/* Steps that end exactly at a given time. */
#ifndef SFX_GRAPHS_LANDING_H
#define SFX_GRAPHS_LANDING_H

#include <math.h>
#include <stdbool.h>

/* Shortens the last steps before `limit` alike, so that none is a sliver; a fixed step that fits
 * is left alone. Returns the time at the step's end. */
static inline double sfx_land_step(double *dt, bool is_fixed, double time, double limit)
{
    const double shared_among = 8;
    double remaining = limit - time;
    double steps = fmax(ceil(remaining / *dt - 1e-6), 1);
    bool fits = is_fixed && fabs(remaining / *dt - steps) < 1e-6;
    if (steps <= shared_among && !fits)
        *dt = remaining / steps;
    return steps == 1 ? limit : time + *dt;
}

#endif
