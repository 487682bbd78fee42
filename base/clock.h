/* Simulated time and wall time. */
#ifndef SFX_BASE_CLOCK_H
#define SFX_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

/* A moment of a run. As a limit, whichever of the two comes first. */
struct sfx_clock {
    int64_t step;
    double time;
};

static inline double sfx_wall_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
