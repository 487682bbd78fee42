/* From the case's force and boundaries to the table of odds that the kernels read. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/lattice_gas/lattice_gas.h"
#include "graphs/sides.h"

static const char *const flow_names[] = {"density", "u", "v"};

static int read_side(struct sfx_lg *gas, enum sfx_side side)
{
    const struct sfx_settings *settings = gas->settings;
    gas->boundaries[side] =
        sfx_choice(settings, sfx_boundary_path(settings, sfx_side_names[side], "type").text);
    for (int i = 0; i < SFX_COUNT(flow_names); i++) {
        struct sfx_path path = sfx_boundary_path(settings, sfx_side_names[side], flow_names[i]);
        gas->boundary_flows[side].formulas[i] = sfx_field(settings, path.text);
        if (sfx_has(settings, path.text) && gas->boundaries[side] < SFX_LG_INFLOW)
            return sfx_refuse(settings, path.text,
                              "only an inflow or an outflow takes values; an inflow along its own "
                              "side is a moving wall");
    }
    return SFX_OK;
}

/* The gas beyond an outflow moves like the inflow, so that the flow leaves at the reference
 * pressure. */
static void default_outflows(struct sfx_lg *gas)
{
    for (int side = 0; side < SFX_SIDES; side++) {
        const struct sfx_formula **formulas = gas->boundary_flows[side].formulas;
        for (int i = 1; i < SFX_SIDES && gas->boundaries[side] == SFX_LG_OUTFLOW; i++) {
            int other = side ^ i; /* the facing side first */
            if (gas->boundaries[other] == SFX_LG_INFLOW && !formulas[1] && !formulas[2]) {
                formulas[1] = gas->boundary_flows[other].formulas[1];
                formulas[2] = gas->boundary_flows[other].formulas[2];
            }
        }
    }
}

int sfx_lg_read_drive(struct sfx_lg *gas)
{
    const struct sfx_settings *settings = gas->settings;
    unsigned periodic = 0;
    for (enum sfx_side side = 0; side < SFX_SIDES; side++) {
        SFX_TRY(read_side(gas, side));
        periodic |= (unsigned)(gas->boundaries[side] == SFX_LG_PERIODIC) << side;
    }
    SFX_TRY(sfx_check_periodic_sides(settings, periodic));
    default_outflows(gas);
    memcpy(gas->force, sfx_list(settings, "physics.force"), sizeof gas->force);
    return sfx_lg_plan_kicks(gas);
}

/* The chance to fill a channel, or if negative to empty it, that leaves it with its equilibrium
 * occupation when an inflow has bounced the opposite channel into it. */
static double inflow_chance(const double *occupations, int channel)
{
    double bounced = occupations[(channel + 3) % SFX_LG_MOVING];
    double excess = occupations[channel] - bounced;
    return excess == 0 ? 0 : excess / (excess > 0 ? 1 - bounced : bounced);
}

static int open_sites(const struct sfx_lg *gas, enum sfx_side side)
{
    if (gas->boundaries[side] < SFX_LG_INFLOW)
        return 0;
    return side < SFX_YMIN ? gas->lattice.height : gas->lattice.width;
}

static int set_side(struct sfx_lg *gas, enum sfx_side side, int64_t step, int32_t *odds)
{
    const int across[SFX_SIDES] = {-1, gas->lattice.width, -1, gas->lattice.height};
    struct sfx_lg_sampler sampler = sfx_lg_sampler_open(gas, &gas->boundary_flows[side]);
    int64_t first_step = step - step % SFX_LG_LONGEST_ROUND;
    if (sampler.uses & SFX_USES_T)
        gas->drive_expiry = first_step + SFX_LG_LONGEST_ROUND;
    int status = SFX_OK;
    for (int site = 0; site < open_sites(gas, side) && !status; site++) {
        double occupations[SFX_LG_CHANNELS] = {0};
        status = sfx_lg_sample(&sampler, side < SFX_YMIN ? across[side] : site,
                               side < SFX_YMIN ? site : across[side],
                               (double)first_step + 0.5 * SFX_LG_LONGEST_ROUND, occupations);
        for (int k = 0; k < SFX_LG_INWARD && !status; k++) {
            int channel = sfx_lg_inward_channel(side, k);
            bool inward = channel != SFX_LG_REST && (gas->lattice.model != SFX_HPP || k == 0);
            double chance = gas->boundaries[side] == SFX_LG_INFLOW
                                ? inflow_chance(occupations, channel)
                                : occupations[channel];
            odds[site * SFX_LG_INWARD + k] = inward ? (int32_t)(chance * INT32_MAX) : 0;
        }
    }
    sfx_lg_sampler_close(&sampler);
    return status;
}

int sfx_lg_update_drive(struct sfx_lg *gas, int64_t step)
{
    const struct sfx_lg_lattice *lattice = &gas->lattice;
    if (step < gas->drive_expiry)
        return SFX_OK;
    gas->drive_expiry = INT64_MAX;
    if (!sfx_lg_has_force(gas) && !sfx_lg_has_ends(lattice) &&
        lattice->torus_height == lattice->height)
        return SFX_OK;

    struct sfx_lg_drive head = gas->steady_drive;
    int sites = 0;
    for (enum sfx_side side = 0; side < SFX_SIDES; side++) {
        head.boundaries[side] = gas->boundaries[side];
        head.first_site[side] = sites;
        sites += open_sites(gas, side);
    }

    /* A new handle, so that the tasks in flight need not be waited for. */
    sfx_handle_destroy(gas->drive);
    gas->drive = sfx_handle_create(sizeof head + (size_t)sites * SFX_LG_INWARD * sizeof(int32_t));
    struct sfx_lg_drive *drive = sfx_handle_acquire(gas->drive, STARPU_W);
    *drive = head;
    int status = SFX_OK;
    for (enum sfx_side side = 0; side < SFX_SIDES && !status; side++)
        status = set_side(gas, side, step,
                          (int32_t *)(drive + 1) + (size_t)head.first_site[side] * SFX_LG_INWARD);
    starpu_data_release(gas->drive);
    return status;
}
