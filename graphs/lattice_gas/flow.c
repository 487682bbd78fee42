/* From the formulas of a flow to the occupation of each channel. */
#include <math.h>

#include "graphs/lattice_gas/fluid.h"
#include "graphs/lattice_gas/lattice_gas.h"

struct sfx_point sfx_lg_point(const struct sfx_lg *gas, int x, int y, unsigned uses,
                              int noise_branch)
{
    const struct sfx_lg_lattice *lattice = &gas->lattice;
    double spacing = sfx_lg_row_spacing(lattice->model);
    double stagger = lattice->model == SFX_HPP ? 0 : y % 2 ? 0.25 : -0.25;
    /* The frame's sites, at -1 and beyond the last, take their values on the boundary. */
    struct sfx_point point = {
        .x = SFX_MIN(SFX_MAX(x + 0.5 + stagger, 0), lattice->width),
        .y = SFX_MIN(SFX_MAX(y + 0.5, 0), lattice->height) * spacing,
        .lx = lattice->width,
        .ly = lattice->height * spacing,
    };
    point.h = point.y;
    if (uses & SFX_USES_NOISE)
        point.noise = sfx_noise(sfx_key(sfx_key(gas->seed, SFX_LG_NOISE_KEY), noise_branch),
                                (uint64_t)y << 32 | (uint32_t)x);
    return point;
}

struct sfx_lg_sampler sfx_lg_sampler_open(const struct sfx_lg *gas, const struct sfx_lg_flow *flow)
{
    struct sfx_lg_sampler sampler = {.gas = gas, .flow = flow};
    for (int i = 0; i < SFX_COUNT(flow->formulas); i++) {
        if (flow->formulas[i]) {
            sampler.evaluators[i] = sfx_evaluator_create(flow->formulas[i]);
            sampler.uses |= sfx_formula_uses(flow->formulas[i]);
        }
    }
    return sampler;
}

void sfx_lg_sampler_close(struct sfx_lg_sampler *sampler)
{
    for (int i = 0; i < SFX_COUNT(sampler->evaluators); i++) {
        if (sampler->evaluators[i])
            sfx_evaluator_destroy(sampler->evaluators[i]);
    }
}

int sfx_lg_sample(struct sfx_lg_sampler *sampler, int x, int y, double time, double *occupations)
{
    const struct sfx_formula *const *formulas = sampler->flow->formulas;
    double values[3] = {sampler->gas->density, 0, 0};
    struct sfx_point point = {0};
    for (int i = 0; i < SFX_COUNT(values); i++) {
        if (!formulas[i])
            continue;
        point = sfx_lg_point(sampler->gas, x, y, sampler->uses, i);
        point.t = time;
        SFX_TRY(sfx_evaluate(sampler->evaluators[i], &point, &values[i]));
    }
    if (values[0] < 0 || values[0] > 1)
        return sfx_fail(SFX_BAD_INPUT,
                        "%s: the density is %g at x = %g, y = %g; it must lie in 0..1",
                        sfx_formula_label(formulas[0]), values[0], point.x, point.y);
    sfx_lg_equilibrium(sampler->gas->lattice.model, values[0], values[1], values[2], occupations);
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++) {
        if (occupations[channel] < 0 || occupations[channel] > 1)
            return sfx_fail(
                SFX_BAD_INPUT,
                "%s: at x = %g, y = %g a gas of density %g cannot move at (%g, %g) links "
                "per step; keep the speed below about 0.3",
                sfx_formula_label(formulas[fabs(values[1]) >= fabs(values[2]) ? 1 : 2]), point.x,
                point.y, values[0], values[1], values[2]);
    }
    return SFX_OK;
}
