/* Steps of one length, since each length has its own factorisation. Only a step that would pass an
 * output time or the end is shorter. */
#ifndef SFX_GRAPHS_DG_STEPPER_H
#define SFX_GRAPHS_DG_STEPPER_H

#include "graphs/solver.h"

struct sfx_stepper {
    /* `time.step`, or the longest that `time.cfl` allows. */
    double wanted, cfl;
    bool is_exact;
    double end, interval; /* the times that steps should fit; infinite for none */
    double last_step;

    /* In the checkpoint. The clock counts from an anchor, so that round-off does not add up. */
    double step, wanted_then, anchor_step, anchor_time;
};

void sfx_stepper_configure(struct sfx_stepper *stepper, const struct sfx_settings *settings,
                           struct sfx_clock end, double default_cfl);
/* `crossing_time` is the smallest node gap over the largest speed. */
void sfx_stepper_set_crossing(struct sfx_stepper *stepper, double crossing_time);
/* Roughly. */
double sfx_stepper_steps_left(const struct sfx_stepper *stepper, struct sfx_clock now);
/* Names its numbers to the checkpoint. */
void sfx_stepper_register(struct sfx_stepper *stepper, struct sfx_solver *solver);
/* Chooses the step. A restart keeps the checkpoint's, unless the case now wants another. */
int sfx_stepper_start(struct sfx_stepper *stepper, const struct sfx_settings *settings,
                      struct sfx_clock now);

struct sfx_stride {
    struct sfx_clock from, to;
    int steps;
    double length;
    bool is_short;
};

/* The next steps, at most `most`. */
struct sfx_stride sfx_stepper_plan(const struct sfx_stepper *stepper, struct sfx_clock now,
                                   struct sfx_clock limit, int most);
/* The time after so many of the stride's steps, which need not be whole. */
double sfx_stride_time(const struct sfx_stepper *stepper, const struct sfx_stride *stride,
                       int steps, double share);
void sfx_stepper_advance(struct sfx_stepper *stepper, const struct sfx_stride *stride,
                         struct sfx_clock *now);

#endif
