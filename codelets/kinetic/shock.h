/* Shocks in a gas. A subcell whose density times pressure has a large share of its square in the
 * highest polynomial gets a relaxation time, which acts as a viscosity of its own size. One in
 * which either would not be positive is first drawn towards its mean. Both keep the conserved
 * totals. */
#ifndef SFX_CODELETS_KINETIC_SHOCK_H
#define SFX_CODELETS_KINETIC_SHOCK_H

#include "codelets/kinetic/relax.h"

#define SFX_SHOCK_FLOOR 1e-3 /* of the subcell's mean */
#define SFX_SHOCK_ONSET 0.05
#define SFX_SHOCK_FULL 0.3
#define SFX_SHOCK_STRENGTH 0.5 /* the relaxation time, in times that the lattice takes per node */

/* Scales the departures from the mean so that one of the two gauged fields keeps above the floor.
 * The density is linear in f, and the pressure concave. */
SFX_INLINE void sfx_shock_lift(struct sfx_variant v, const struct sfx_kinetic_relax *r,
                               struct sfx_weight_run run, int first, int gauged)
{
    struct sfx_kinetic_shape s = sfx_model_shape(v);
    const double *weights = sfx_run_weights(r->quadrature, run) + first % run.period;
    double mean[SFX_MOST_PLANES] = {0}, w[SFX_MOST_CONSERVED] = {0}, fields[SFX_MOST_FIELDS] = {0};
    double volume = 0, least = INFINITY;
    first += run.first;
    for (int i = 0; i < run.nodes; i++) {
        volume += weights[i];
        least = fmin(least, *sfx_gauged(r, gauged, first + i));
        FOR_UNROLLED (plane, sfx_plane_count(s))
            mean[plane] += weights[i] * r->state.planes[plane][first + i];
    }
    FOR_UNROLLED (plane, sfx_plane_count(s))
        mean[plane] /= volume;
    sfx_kinetic_moments(s, &r->state.physics, mean, w);
    SFX_MODEL(v, observe, &r->state.physics, w, fields);
    double average = gauged == SFX_GAUGED_DENSITY ? fields[0] : fields[s.dimension + 1];
    if (least >= SFX_SHOCK_FLOOR * average)
        return;
    double kept = fmax((1 - SFX_SHOCK_FLOOR) * average / (average - least), 0.0);
    for (int i = first; i < first + run.nodes; i++) {
        FOR_UNROLLED (plane, sfx_plane_count(s))
            r->state.planes[plane][i] =
                mean[plane] + kept * (r->state.planes[plane][i] - mean[plane]);
        sfx_kinetic_gauge(v, r, i);
    }
}

/* From 0 for a smooth subcell to 1, along one axis. */
SFX_INLINE double sfx_shock_roughness(const struct sfx_kinetic_relax *r, struct sfx_weight_run run,
                                      int first, int axis)
{
    const double *density = sfx_gauged(r, SFX_GAUGED_DENSITY, run.first + first);
    const double *pressure = sfx_gauged(r, SFX_GAUGED_PRESSURE, run.first + first);
    const double *top = sfx_quadrature_rules(r->quadrature)->tops[run.degree[axis]];
    int count = run.degree[axis] + 1, stride = sfx_run_stride(run, axis);
    double highest = 0, squares = 0;
    for (int slab = 0; slab < run.nodes; slab += count * stride)
        for (int line = slab; line < slab + stride; line++) {
            double mode = 0;
            for (int m = 0, i = line; m < count; m++, i += stride) {
                double value = density[i] * pressure[i];
                mode += top[m] * value;
                squares += value * value;
            }
            highest += mode * mode;
        }
    /* A kink leaves a share that falls about as the fourth power of the degree. */
    double share = highest * count / squares * (count * count * count * count);
    return fmin(fmax((share - SFX_SHOCK_ONSET) / (SFX_SHOCK_FULL - SFX_SHOCK_ONSET), 0.0), 1.0);
}

SFX_INLINE bool sfx_shock_is_low(struct sfx_gauged_range range)
{
    return range.least[0] <= SFX_SHOCK_FLOOR * range.most[0] ||
           range.least[1] <= SFX_SHOCK_FLOOR * range.most[1];
}

/* Whether no subcell with values in this range can be low, or rough along an axis of that degree.
 */
SFX_INLINE bool sfx_shock_is_calm(struct sfx_gauged_range range, int degree)
{
    double lowest = range.least[0] * range.least[1], count = degree + 1;
    double bound = (range.most[0] * range.most[1] - lowest) * count * count / 2; /* on the root */
    return !sfx_shock_is_low(range) && bound * bound < SFX_SHOCK_ONSET * lowest * lowest;
}

/* `first` counts from the run's first node. */
SFX_INLINE void sfx_shock_treat(struct sfx_variant v, const struct sfx_kinetic_relax *r,
                                struct sfx_weight_run run, int first)
{
    struct sfx_gauged_range range = {{INFINITY, INFINITY}, {0, 0}};
    for (int i = run.first + first; i < run.first + first + run.nodes; i++)
        FOR_UNROLLED (k, 2) {
            double value = *sfx_gauged(r, k, i);
            range.least[k] = SFX_MIN(range.least[k], value);
            range.most[k] = SFX_MAX(range.most[k], value);
        }
    bool is_low = sfx_shock_is_low(range);
    double time = 0;
    FOR_UNROLLED (axis, v.dimension) {
        if (sfx_shock_is_calm(range, run.degree[axis]))
            continue;
        double roughness = is_low ? 1 : sfx_shock_roughness(r, run, first, axis);
        if (roughness == 0)
            continue;
        const double *across = sfx_run_gradient(r->quadrature, run, first + run.nodes / 2, axis);
        double gap = 1 / (run.degree[axis] * sqrt(sfx_pack_dot(across, across, v.dimension)));
        time = fmax(time, SFX_SHOCK_STRENGTH * roughness * gap / r->state.physics.lambda);
    }
    for (int gauged = 0; gauged < 2 && is_low; gauged++)
        sfx_shock_lift(v, r, run, first, gauged);
    for (int i = 0; i < run.nodes; i++)
        *sfx_gauged(r, SFX_GAUGED_TIME, run.first + first + i) = time;
}

#endif
