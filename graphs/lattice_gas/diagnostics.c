/* The figures of a finished run. Means are taken over the averaging window or, without one, over
 * the second half of the run. */
#include <math.h>

#include "codelets/lattice_gas/measure.h"
#include "graphs/lattice_gas/fluid.h"
#include "graphs/lattice_gas/lattice_gas.h"

static const double square_metres_per_darcy = 9.869233e-13;

/* A channel is sheared mostly beside its walls, which cut off the eddies that add to the viscosity.
 * It therefore has that of a much shorter wave; measured in channels 14 to 111 links wide. */
static const double wavelength_per_gap = 1.0 / 3;

enum {
    BATCHES = 8,
    GAP_ITERATIONS = 12
};

/* The records after `first`, up to and including `last`. */
struct window {
    const struct sfx_lg *gas;
    const struct sfx_history *history;
    int first, last;
    bool sampled; /* the averages cover it, and are better than the records' own values */
};

static double step_of(const struct window *window, int index)
{
    return sfx_record(window->history, index)[SFX_RECORD_STEP];
}

static double total_of(const struct window *window, int index, int total)
{
    return sfx_record(window->history, index)[SFX_RECORD_TOTALS + total];
}

static double samples_of(const struct window *window, int index)
{
    return (double)sfx_lg_samples(window->gas->averaging, (int64_t)step_of(window, index));
}

static struct window choose_window(const struct sfx_lg *gas, const struct sfx_history *history)
{
    struct window window = {gas, history, 0, history->count - 1, false};
    window.sampled = samples_of(&window, window.last) > 0;
    double from = window.sampled ? (double)gas->averaging.from : step_of(&window, window.last) / 2;
    while (window.first + 1 < window.last && step_of(&window, window.first + 1) <= from)
        window.first++;
    return window;
}

static struct window part_of(struct window window, int part, int parts)
{
    int first = window.first;
    int64_t count = window.last - first;
    window.first = first + (int)(count * part / parts);
    window.last = first + (int)(count * (part + 1) / parts);
    return window;
}

/* Of the whole fluid, along one axis. */
static double mean_momentum(struct window window, int axis)
{
    double sum = 0;
    double weight = samples_of(&window, window.last) - samples_of(&window, window.first);
    if (weight > 0) {
        /* A record from before the first sample may hold the sums of an earlier window. */
        sum = total_of(&window, window.last, SFX_LG_SAMPLED_MOMENTUM + axis);
        if (samples_of(&window, window.first) > 0)
            sum -= total_of(&window, window.first, SFX_LG_SAMPLED_MOMENTUM + axis);
    } else {
        for (int i = SFX_MIN(window.first + 1, window.last); i <= window.last; i++, weight++)
            sum += total_of(&window, i, SFX_LG_FLUID_MOMENTUM + axis);
    }
    return sum / weight * sfx_lg_momentum_unit(window.gas, axis);
}

static double momentum_along_force(struct window window)
{
    const double *force = window.gas->force;
    return (mean_momentum(window, 0) * force[0] + mean_momentum(window, 1) * force[1]) /
           hypot(force[0], force[1]);
}

static double batch_error(struct window window, double mean)
{
    int batches = SFX_MIN(BATCHES, window.last - window.first);
    double squares = 0;
    for (int batch = 0; batch < batches; batch++)
        squares += pow(momentum_along_force(part_of(window, batch, batches)) - mean, 2);
    return batches > 1 ? sqrt(squares / batches / (batches - 1)) : 0;
}

struct estimate {
    double value, error;
    bool settled;
};

/* The momentum P of a fluid that a force F holds against friction relaxes in a time tau = P / F, so
 * its mean over a time T varies by 2 tau / T times its thermal variance, and by the kicks' own
 * noise. That is the least error; the scatter between batches may show a larger one. */
static struct estimate estimate_momentum(struct window window)
{
    const struct sfx_lg *gas = window.gas;
    double sites = total_of(&window, window.last, SFX_LG_FLUID_SITES);
    double capacity = sfx_lg_capacity(gas->lattice.model);
    double force = sites * capacity * gas->density * hypot(gas->force[0], gas->force[1]);
    double begin = window.sampled ? (double)gas->averaging.from : step_of(&window, window.first);
    double duration = step_of(&window, window.last) - begin;
    double samples = window.sampled ? samples_of(&window, window.last) : window.last - window.first;

    double mean = momentum_along_force(window);
    double tau = fabs(mean) / force;
    double variance = 3 * sites * gas->density * (1 - gas->density);
    double kicks = force * duration / 2;
    double least =
        sqrt(variance * fmin(fmax(2 * tau / duration, 1 / samples), 1) + mean * mean / kicks);

    double drift =
        momentum_along_force(part_of(window, 1, 2)) - momentum_along_force(part_of(window, 0, 2));
    double start_up = exp(-begin / tau) * fmin(tau / duration, 1);
    bool steady = fabs(drift) < fmax(3 * 2 * least, 0.02 * fabs(mean));
    return (struct estimate){mean, fmax(least, batch_error(window, mean)),
                             steady && start_up < 0.01 && duration > tau};
}

/* The scale of the shear, on which the viscosity depends. Under a force it follows from the gap h
 * of the slit with the same mean velocity, u = a h^2 / (12 nu). */
static double shear_wavelength(struct window window)
{
    const struct sfx_lg *gas = window.gas;
    const struct sfx_lg_lattice *lattice = &gas->lattice;
    double height = lattice->height * sfx_lg_row_spacing(lattice->model);
    if (!sfx_lg_has_force(gas))
        return sfx_has(gas->settings, "physics.length")
                   ? sfx_number(gas->settings, "physics.length")
                   : fmin(lattice->width, height);
    double mass = fmax(total_of(&window, window.last, SFX_LG_FLUID_MASS), 1);
    double tau = fabs(momentum_along_force(window)) / (mass * hypot(gas->force[0], gas->force[1]));
    double wavelength = 0;
    for (int i = 0; i < GAP_ITERATIONS; i++)
        wavelength =
            wavelength_per_gap *
            fmin(sqrt(12 * tau * sfx_lg_viscosity(lattice->model, gas->density, wavelength)),
                 fmax(lattice->width, height));
    return wavelength;
}

static double viscosity_of(struct window window)
{
    return sfx_lg_viscosity(window.gas->lattice.model, window.gas->density,
                            shear_wavelength(window));
}

static void report_in_metres(const struct sfx_lg *gas, const char *const names[2],
                             double permeability, struct sfx_diagnostics *diagnostics)
{
    if (!sfx_has(gas->settings, "mesh.pixel_size"))
        return;
    double area = pow(sfx_number(gas->settings, "mesh.pixel_size"), 2);
    sfx_report(diagnostics, names[0], permeability * area, "m²");
    sfx_report(diagnostics, names[1], permeability * area / square_metres_per_darcy, "darcy");
}

/* Darcy's law: k = viscosity x superficial velocity / acceleration. */
static void report_permeability(struct window window, struct sfx_diagnostics *diagnostics)
{
    const struct sfx_lg *gas = window.gas;
    const struct sfx_lg_obstacles *obstacles = &gas->obstacles;
    const char *unit = obstacles->image.bits ? "pixels²" : "links²";
    double scale = obstacles->image.bits ? obstacles->scale : 1;
    double mass = gas->solver.unknowns * sfx_lg_capacity(gas->lattice.model) * gas->density;
    double per_momentum =
        viscosity_of(window) / (mass * hypot(gas->force[0], gas->force[1]) * scale * scale);
    struct estimate momentum = {0, 0, true};
    if (!obstacles->blocked && total_of(&window, window.last, SFX_LG_FLUID_SITES) > 0)
        momentum = estimate_momentum(window);
    double permeability = momentum.value * per_momentum;
    sfx_report(diagnostics, "permeability", permeability, unit);
    sfx_report(diagnostics, "permeability_error", momentum.error * per_momentum, unit);
    report_in_metres(gas, (const char *[]){"permeability_m2", "permeability_darcy"}, permeability,
                     diagnostics);
    if (obstacles->margin > 0 && gas->force[1] == 0) {
        /* The force on the margins, which resist next to nothing, is borne by the sample too. */
        double sample = permeability * (1 - 2.0 * obstacles->margin / gas->lattice.width);
        sfx_report(diagnostics, "sample_permeability", sample, unit);
        report_in_metres(gas,
                         (const char *[]){"sample_permeability_m2", "sample_permeability_darcy"},
                         sample, diagnostics);
    }
    sfx_report_flag(diagnostics, "settled", momentum.settled);
    if (!momentum.settled)
        diagnostics->remark = "the flow has not settled; run longer, and average from a later step";
    else if (momentum.error > 0.2 * fabs(momentum.value))
        diagnostics->remark = "the permeability is noisy; run longer, or with a stronger force";
}

static void report_flow(struct window window, struct sfx_diagnostics *diagnostics)
{
    const struct sfx_lg *gas = window.gas;
    enum sfx_lg_model model = gas->lattice.model;
    double mass = fmax(total_of(&window, window.last, SFX_LG_FLUID_MASS), 1);
    double u = mean_momentum(window, 0) / mass;
    double v = mean_momentum(window, 1) / mass;
    const double *first = sfx_record(window.history, window.first);
    const double *last = sfx_record(window.history, window.last);
    sfx_report(diagnostics, "mean_u", u, "links per step");
    sfx_report(diagnostics, "mean_v", v, "links per step");
    sfx_report(diagnostics, "mach", hypot(u, v) / sfx_lg_sound_speed(model), "");
    sfx_report(diagnostics, "force_x", sfx_lg_obstacle_force(gas, first, last, 0), "");
    sfx_report(diagnostics, "force_y", sfx_lg_obstacle_force(gas, first, last, 1), "");
    if (model == SFX_HPP)
        return;
    double viscosity = viscosity_of(window);
    double g = sfx_lg_galilean_factor(model, gas->density);
    sfx_report(diagnostics, "viscosity", viscosity, "links² per step");
    sfx_report(diagnostics, "viscosity_wavelength", shear_wavelength(window), "links");
    sfx_report(diagnostics, "galilean_factor", g, "");
    if (sfx_has(gas->settings, "physics.length"))
        sfx_report(diagnostics, "reynolds",
                   fabs(g) * hypot(u, v) * sfx_number(gas->settings, "physics.length") / viscosity,
                   "");
}

void sfx_lg_conclude(const struct sfx_solver *solver, const struct sfx_history *history,
                     struct sfx_diagnostics *diagnostics)
{
    const struct sfx_lg *gas = (const struct sfx_lg *)solver;
    struct window window = choose_window(gas, history);
    double fluid = total_of(&window, window.last, SFX_LG_FLUID_SITES);
    double margins = 2.0 * gas->obstacles.margin * gas->lattice.height;
    sfx_report(diagnostics, "porosity", (fluid - margins) / (solver->unknowns - margins), "");
    if (margins > 0)
        sfx_report(diagnostics, "domain_porosity", fluid / solver->unknowns, "");
    if (gas->obstacles.searched)
        sfx_report_flag(diagnostics, "percolates", !gas->obstacles.blocked);
    if (sfx_lg_has_force(gas) && gas->lattice.model != SFX_HPP && window.last > 0)
        report_permeability(window, diagnostics);
    report_flow(window, diagnostics);
}
