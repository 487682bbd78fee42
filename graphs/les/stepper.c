/* The length of each step, and the weights of Adams-Bashforth for uneven ones.
 *
 * A step is chosen from the rate of the state before the last step. That rate is known while the
 * last step still runs, so the host never empties the workers' queues to wait for it. */
#include <math.h>

#include "codelets/grid/tagged.h"
#include "graphs/landing.h"
#include "graphs/les/parts.h"
#include "graphs/runtime/ranks.h"

/* Multistep methods start at first order, so an adaptive run starts with short steps. */
static const double first_share = 1.0 / 64;
static const double fastest_growth = 1.5;
/* Products of a fixed step and the rate: beyond stability, and beyond any doubt that the run is
 * lost. */
static const double unstable_product = 1;
static const double diverged_product = 3;
/* An adaptive step this much shorter than the longest so far is chasing a singularity. */
static const double collapsed_share = 1e-5;
/* In 1/s. No flow has such a rate, and single precision is about to overflow. */
static const double absurd_rate = 1e14;

int sfx_les_read_time(struct sfx_les *les)
{
    const struct sfx_settings *settings = les->settings;
    const struct sfx_terrain *terrain = &les->domain.terrain;
    les->order = 2 + sfx_choice(settings, "time.scheme");
    les->cfl = sfx_has(settings, "time.cfl") ? sfx_number(settings, "time.cfl")
               : les->order == 3             ? 0.7
                                             : 0.25;
    les->fixed_step = sfx_has(settings, "time.step") ? sfx_number(settings, "time.step") : 0;
    les->physics.ringing = les->fixed_step > 0 ? 0 : 1.0 / 40;
    for (int axis = 0; axis < 2; axis++)
        les->drive.onset = fmax(les->drive.onset, sqrt(fabs(les->physics.force[axis]) /
                                                       sfx_terrain_spacing(terrain, axis)));
    les->drive.steady = 2 * les->physics.sponge_rate;
    return SFX_OK;
}

static struct sfx_les_drive take_drive(struct sfx_les *les)
{
    double rates[2] = {les->drive.steady, les->drive.onset};
    MPI_Allreduce(MPI_IN_PLACE, rates, 2, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    les->drive = (struct sfx_les_drive){0};
    return (struct sfx_les_drive){rates[0], rates[1]};
}

void sfx_les_heed_drive(struct sfx_les *les)
{
    struct sfx_les_drive drive = take_drive(les);
    les->stepper.rate = fmax(les->stepper.rate, fmax(drive.steady, drive.onset));
}

double sfx_les_untag_rate(double tagged)
{
    return sqrt(sfx_tagged_rate(tagged));
}

struct place {
    double x, y, z;
};

static struct place place_of(const struct sfx_terrain *terrain, double tagged)
{
    uint64_t cell = sfx_tagged_cell(tagged);
    int i = (int)(cell % terrain->cells[0]);
    int j = (int)(cell / terrain->cells[0] % terrain->cells[1]);
    int k = (int)(cell / terrain->cells[0] / terrain->cells[1]);
    return (struct place){
        (i + 0.5) * sfx_terrain_spacing(terrain, 0), (j + 0.5) * sfx_terrain_spacing(terrain, 1),
        terrain->lowest + sfx_terrain_z(terrain, sfx_terrain_height(terrain, i, j),
                                        sfx_terrain_centre(terrain, k))};
}

int sfx_les_check_rate(const struct sfx_les *les, double tagged, struct sfx_clock now)
{
    double rate = sfx_les_untag_rate(tagged);
    bool lost = les->fixed_step > 0 ? rate * les->fixed_step > diverged_product
                                    : rate * les->stepper.longest * collapsed_share > les->cfl;
    if (!lost && rate < absurd_rate)
        return SFX_OK;
    struct place place = place_of(&les->domain.terrain, tagged);
    return sfx_fail(
        SFX_FAILED,
        "the run diverged at step %lld, t = %g, near x = %g, y = %g, z = %g; try a smaller %s",
        (long long)now.step, now.time, place.x, place.y, place.z,
        les->fixed_step > 0 ? "time.step" : "time.cfl");
}

int sfx_les_first_rate(struct sfx_les *les, double tagged, struct sfx_clock now)
{
    struct sfx_les_drive drive = take_drive(les);
    les->least_rate = fmax(drive.steady, drive.onset);
    double rate = fmax(sfx_les_untag_rate(tagged), drive.steady);
    if (now.step == 0 && !(rate < absurd_rate)) {
        struct place place = place_of(&les->domain.terrain, tagged);
        return sfx_refuse(les->settings, "initial",
                          "no step is short enough near x = %g, y = %g, z = %g; check the "
                          "velocities, physics.viscosity and mesh.size",
                          place.x, place.y, place.z);
    }
    if (rate * les->fixed_step > (now.step == 0 ? unstable_product : diverged_product))
        return sfx_refuse(
            les->settings, "time.step",
            "%g is beyond stability; use at most %.3g, or leave it out for an adaptive step",
            les->fixed_step, les->cfl / rate);
    if (now.step == 0)
        les->stepper.rate = rate;
    return SFX_OK;
}

static double adaptive_step(const struct sfx_les *les, double remaining)
{
    const struct sfx_les_stepper *stepper = &les->stepper;
    double rate = fmax(stepper->rate, les->least_rate);
    double stable = rate > 0 ? les->cfl / rate : isinf(remaining) ? 1 : remaining;
    /* A fluid that is still at rest says nothing of how soon it will move. */
    stable = fmin(stable, fmax(les->duration / 16, stepper->past[0]));
    return fmin(stable,
                stepper->past[0] > 0 ? fastest_growth * stepper->past[0] : first_share * stable);
}

/* The integral over the step of the polynomial through the last `points` tendencies. */
static void set_weights(struct sfx_les_step *step, const double *past, int points)
{
    double dt = step->dt;
    double *weights = step->weights;
    weights[1] = weights[2] = 0;
    if (points == 2) {
        weights[1] = -dt * dt / (2 * past[0]);
    } else if (points == 3) {
        double span = past[0] + past[1];
        weights[1] = -dt * dt * (dt / 3 + span / 2) / (past[0] * past[1]);
        weights[2] = dt * dt * (dt / 3 + past[0] / 2) / (span * past[1]);
    }
    weights[0] = dt - weights[1] - weights[2];
}

double sfx_les_choose_step(struct sfx_les *les, double time, double limit)
{
    struct sfx_les_stepper *stepper = &les->stepper;
    double dt = les->fixed_step > 0 ? les->fixed_step : adaptive_step(les, limit - time);
    double end = sfx_land_step(&dt, les->fixed_step > 0, time, limit);

    les->step =
        (struct sfx_les_step){.dt = dt, .ratio = stepper->past[0] > 0 ? dt / stepper->past[0] : 0};
    int points = 1 + (stepper->past[0] > 0) + (stepper->past[1] > 0);
    set_weights(&les->step, stepper->past, SFX_MIN(points, les->order));
    stepper->past[1] = stepper->past[0];
    stepper->past[0] = dt;
    stepper->longest = fmax(stepper->longest, dt);
    return end;
}
