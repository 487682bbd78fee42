/* From the body force to the table of kicks.
 *
 * A kick replaces the state of one site by that with the most momentum along some channel, for the
 * same mass and the same momentum across. It may look at no other site: ghosts are spoilt from the
 * outside at one site per step, and a wider view would make the result depend on the tiles.
 *
 * At velocity u a state of momentum j is more frequent than at rest by a factor of about 1 + c j u.
 * States that move backwards gain most from a kick, so the force would weaken as the flow speeds
 * up, by 5% at u = 0.01. They are therefore kicked only so often that the mean j of all kicked
 * states, weighted by their gain, is zero. What remains is of second order in u. HPP can kick no
 * state that moves forwards, and keeps the weakening. */
#include <math.h>

#include "graphs/lattice_gas/lattice_gas.h"

struct state {
    int mass;
    int along, across; /* momentum, in half links and in rows, as if the channel were channel 0 */
    double frequency;  /* in the gas at rest */
};

static struct state describe_state(const struct sfx_lg *gas, int direction, int bits)
{
    enum sfx_lg_model model = gas->lattice.model;
    struct sfx_lg_momentum e = sfx_lg_velocity(model, direction);
    int row_squared = model == SFX_HPP ? 4 : 3; /* in half links */
    int counts[SFX_LG_CHANNELS];
    double frequency = 1;
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++) {
        double occupation = sfx_lg_has_channel(model, channel) ? gas->density : 0;
        counts[channel] = bits >> channel & 1;
        frequency *= counts[channel] ? occupation : 1 - occupation;
    }
    struct sfx_lg_momentum j = sfx_lg_momentum_of(model, counts);
    return (struct state){sfx_popcount(bits), (j.x * e.x + row_squared * j.y * e.y) / 2,
                          (j.y * e.x - j.x * e.y) / 2, frequency};
}

static int furthest_ahead(const struct state *states, int from)
{
    int best = from;
    for (int to = 0; to < SFX_LG_STATES; to++) {
        if (states[to].frequency > 0 && states[to].mass == states[from].mass &&
            states[to].across == states[from].across && states[to].along > states[best].along)
            best = to;
    }
    return best;
}

/* Returns the mean momentum that a try gives to a site. */
static double tabulate_kicks(const struct sfx_lg *gas, int direction, struct sfx_lg_kick *kicks)
{
    struct state states[SFX_LG_STATES];
    for (int bits = 0; bits < SFX_LG_STATES; bits++)
        states[bits] = describe_state(gas, direction, bits);

    double gains[SFX_LG_STATES];
    double forwards = 0;
    double backwards = 0;
    for (int bits = 0; bits < SFX_LG_STATES; bits++) {
        int to = furthest_ahead(states, bits);
        int along = states[bits].along;
        kicks[bits].result = (uint8_t)to;
        gains[bits] = states[bits].frequency * 0.5 * (states[to].along - along);
        forwards += gains[bits] * SFX_MAX(along, 0);
        backwards += gains[bits] * SFX_MAX(-along, 0);
    }
    double mean_gain = 0;
    for (int bits = 0; bits < SFX_LG_STATES; bits++) {
        double chance = states[bits].along < 0 && forwards > 0 ? forwards / backwards : 1;
        kicks[bits].odds = (uint16_t)lround(chance * SFX_LG_CERTAIN_KICK);
        mean_gain += gains[bits] * kicks[bits].odds / SFX_LG_CERTAIN_KICK;
    }
    return mean_gain;
}

int sfx_lg_plan_kicks(struct sfx_lg *gas)
{
    enum sfx_lg_model model = gas->lattice.model;
    struct sfx_lg_drive *drive = &gas->steady_drive;
    if (!sfx_lg_has_force(gas))
        return SFX_OK;
    double gain = 0; /* the same along every channel */
    for (int axis = 0; axis < SFX_COUNT(drive->kicks); axis++) {
        int channel = model == SFX_HPP ? SFX_MIN(axis, 1) : axis;
        gain = tabulate_kicks(gas, gas->force[axis > 0] > 0 ? channel : channel + 3,
                              drive->kicks[axis]);
    }

    /* Tries per fluid site and step. */
    double mass = sfx_lg_capacity(model) * gas->density;
    double x_rate = mass * fabs(gas->force[0]) / gain;
    double y_rate = mass * fabs(gas->force[1]) / (gain * sfx_lg_row_spacing(model));
    double load = SFX_LG_WORD * (x_rate + y_rate);
    if (!(load <= 1))
        return sfx_refuse(gas->settings, "physics.force",
                          "[%g, %g] is more than the gas can take up; the most is [%.3g, %.3g]",
                          gas->force[0], gas->force[1], gas->force[0] / load, gas->force[1] / load);
    for (int sites = 1; sites <= SFX_LG_WORD; sites++)
        drive->kick_odds[sites] = (uint32_t)llround(sites * (x_rate + y_rate) * UINT32_MAX);
    drive->y_kick_odds = (uint32_t)(y_rate / (x_rate + y_rate) * UINT32_MAX);
    return SFX_OK;
}
