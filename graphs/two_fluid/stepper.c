/* The length of each step, and the check that a state is still physical.
 *
 * A step is chosen from the rate of the state before the last step. That rate is known while the
 * last step still runs, so the host never empties the workers' queues to wait for it. */
#include "graphs/landing.h"
#include "graphs/two_fluid/parts.h"

/* The waves from a discontinuity are faster than any of its cells shows, so steps start short. */
static const double first_share = 1.0 / 16;
static const double fastest_growth = 1.25;
/* An adaptive step this much shorter than the longest so far is chasing a singularity. */
static const double collapsed_share = 1e-6;

int sfx_tf_first_rate(struct sfx_two_fluid *flow)
{
    struct sfx_tf_stepper *stepper = &flow->stepper;
    MPI_Allreduce(MPI_IN_PLACE, &stepper->latest_rate, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    stepper->latest_rate = sfx_tagged_rate(stepper->latest_rate);
    double rate = fmax(stepper->latest_rate, stepper->inflow_rate);
    if (rate >= SFX_TF_LOST_RATE || rate == 0)
        return sfx_refuse(flow->settings, "initial",
                          "no step suits these sound speeds; check rho, p and mesh.size");
    if (rate * stepper->fixed_step > 1)
        return sfx_refuse(
            flow->settings, "time.step",
            "%g is beyond stability; use at most %.3g, or leave it out for an adaptive step",
            stepper->fixed_step, stepper->cfl / rate);
    if (stepper->step == 0)
        stepper->rate = stepper->latest_rate;
    return SFX_OK;
}

double sfx_tf_choose_step(struct sfx_two_fluid *flow, double time, double limit, double *dt)
{
    struct sfx_tf_stepper *stepper = &flow->stepper;
    double stable = stepper->cfl / fmax(stepper->rate, stepper->inflow_rate);
    *dt = stepper->fixed_step > 0 ? stepper->fixed_step
          : stepper->step > 0     ? fmin(stable, fastest_growth * stepper->step)
                                  : first_share * stable;
    stepper->step = *dt;
    stepper->longest = fmax(stepper->longest, *dt);
    return sfx_land_step(dt, stepper->fixed_step > 0, time, limit);
}

int sfx_tf_verify(struct sfx_solver *solver, struct sfx_clock now)
{
    struct sfx_two_fluid *flow = (struct sfx_two_fluid *)solver;
    struct sfx_tf_stepper *stepper = &flow->stepper;
    if (!stepper->is_unread)
        return SFX_OK;
    double tagged;
    sfx_reduction_read(&stepper->rates[now.step % 2], &tagged);
    double rate = sfx_tagged_rate(tagged);
    bool is_fixed = stepper->fixed_step > 0;
    const char *trouble = NULL;
    if (rate >= SFX_TF_LOST_RATE)
        trouble = "the state has no real sound speed";
    else if (is_fixed && rate * stepper->fixed_step > 1)
        trouble = "a wave crosses more than a cell per step";
    else if (!is_fixed && rate * stepper->longest * collapsed_share > stepper->cfl)
        trouble = "the stable step has collapsed";
    if (!trouble) {
        stepper->latest_rate = rate;
        stepper->is_unread = false;
        return SFX_OK;
    }
    uint64_t cell = sfx_tagged_cell(tagged), columns = flow->domain.cells[0];
    return sfx_fail(SFX_FAILED,
                    "the run diverged at step %lld, t = %g, near x = %g, y = %g: %s; try a smaller "
                    "%s%s",
                    (long long)now.step, now.time,
                    sfx_grid_centre(&solver->grid, 0, (int)(cell % columns)),
                    sfx_grid_centre(&solver->grid, 1, (int)(cell / columns)), trouble,
                    is_fixed ? "time.step" : "time.cfl", flow->order == 2 ? ", or order: 1" : "");
}
