#include "graphs/dg/stepper.h"

#include <math.h>

/* In steps: a moment that is missed by less counts as met. */
static double slack(const struct sfx_stepper *stepper, double time)
{
    return 1e-9 + 1e-15 * time / stepper->step;
}

/* A step that is not given is shortened, so that whole steps meet the output times or the end. */
static void choose_step(struct sfx_stepper *stepper, struct sfx_clock now)
{
    double span = fmin(stepper->interval, stepper->end - now.time);
    bool fits = !stepper->is_exact && isfinite(span) && span > 0;
    stepper->step = fits ? span / fmax(ceil(span / stepper->wanted - 1e-9), 1) : stepper->wanted;
    stepper->step = isfinite(stepper->step) ? stepper->step : 1; /* nothing moves */
    stepper->wanted_then = isfinite(stepper->wanted) ? stepper->wanted : 0;
    stepper->anchor_step = (double)now.step;
    stepper->anchor_time = now.time;
}

void sfx_stepper_configure(struct sfx_stepper *stepper, const struct sfx_settings *settings,
                           struct sfx_clock end, double default_cfl)
{
    stepper->cfl = sfx_has(settings, "time.cfl") ? sfx_number(settings, "time.cfl") : default_cfl;
    stepper->is_exact = sfx_has(settings, "time.step");
    stepper->wanted = stepper->is_exact ? sfx_number(settings, "time.step") : 0;
    stepper->end = end.time;
    stepper->last_step = (double)end.step;
    stepper->interval =
        sfx_has(settings, "output.interval") ? sfx_number(settings, "output.interval") : INFINITY;
}

void sfx_stepper_set_crossing(struct sfx_stepper *stepper, double crossing_time)
{
    if (!stepper->is_exact)
        stepper->wanted = stepper->cfl * crossing_time;
}

double sfx_stepper_steps_left(const struct sfx_stepper *stepper, struct sfx_clock now)
{
    return fmin(stepper->last_step - (double)now.step, (stepper->end - now.time) / stepper->step);
}

void sfx_stepper_register(struct sfx_stepper *stepper, struct sfx_solver *solver)
{
    const struct sfx_state_number numbers[] = {{"step", &stepper->step},
                                               {"wanted_step", &stepper->wanted_then},
                                               {"anchor_step", &stepper->anchor_step},
                                               {"anchor_time", &stepper->anchor_time}};
    for (int i = 0; i < SFX_COUNT(numbers); i++)
        solver->numbers[solver->number_count++] = numbers[i];
}

int sfx_stepper_start(struct sfx_stepper *stepper, const struct sfx_settings *settings,
                      struct sfx_clock now)
{
    struct sfx_stepper fresh = *stepper;
    choose_step(&fresh, now);
    bool same_wish = fabs(stepper->wanted_then - fresh.wanted_then) <= 1e-12 * fresh.wanted_then;
    bool was_cut = stepper->step < (stepper->is_exact ? 1 : 0.5) * stepper->wanted;
    if (stepper->step == 0 || !same_wish || (was_cut && fresh.step > stepper->step))
        *stepper = fresh;
    if (stepper->step < 1e-300)
        return sfx_refuse(settings, "time",
                          "a step of %g is too short to compute with; choose other units",
                          stepper->step);
    if (isfinite(stepper->end) && stepper->end / stepper->step > 1e15)
        return sfx_refuse(settings, "time", "the run would take %.3g steps of %g",
                          stepper->end / stepper->step, stepper->step);
    return SFX_OK;
}

/* It is rounded, so that those before evenly spaced outputs share a factorisation. The rounding is
 * small beside both a whole step and the time itself. */
static double short_step(const struct sfx_stepper *stepper, double from, double to)
{
    const int bits = 36;
    double scale = fmin(stepper->step, ldexp(1, ilogb(to)));
    return scale * ldexp(fmax(rint(ldexp((to - from) / scale, bits)), 1), -bits);
}

struct sfx_stride sfx_stepper_plan(const struct sfx_stepper *stepper, struct sfx_clock now,
                                   struct sfx_clock limit, int most)
{
    double left = (limit.time - now.time) / stepper->step,
           margin = slack(stepper, now.time + stepper->step * most);
    double steps = fmin(fmin(floor(left + margin), (double)(limit.step - now.step)), most);
    struct sfx_stride stride = {now, {now.step + 1, limit.time}, 1, stepper->step, steps < 1};
    if (stride.is_short) {
        stride.length = short_step(stepper, now.time, limit.time);
        return stride;
    }
    stride.steps = (int)steps;
    stride.to.step = now.step + stride.steps;
    if (left - steps > margin)
        stride.to.time = sfx_stride_time(stepper, &stride, stride.steps, 0);
    return stride;
}

double sfx_stride_time(const struct sfx_stepper *stepper, const struct sfx_stride *stride,
                       int steps, double share)
{
    double done = (double)(stride->from.step + steps) - stepper->anchor_step;
    if (stride->is_short)
        return stride->from.time + (steps + share) * stride->length;
    return stepper->anchor_time + (done + share) * stepper->step;
}

void sfx_stepper_advance(struct sfx_stepper *stepper, const struct sfx_stride *stride,
                         struct sfx_clock *now)
{
    *now = stride->to;
    if (stride->is_short) {
        stepper->anchor_step = (double)now->step;
        stepper->anchor_time = now->time;
    }
}
