#include "graphs/les/results.h"

#include <stdlib.h>

#include "base/memory.h"
#include "codelets/les/measure.h"
#include "codelets/les/profile.h"
#include "graphs/les/scalars_results.h"

/* The fields are in the order of the snapshot: the observed ones, then their time averages. */
static const struct sfx_quantity neutral_fields[] = {
    {"u", "m s-1", "velocity along x"},
    {"v", "m s-1", "velocity along y"},
    {"w", "m s-1", "vertical velocity"},
    {"p", "m2 s-2", "kinematic pressure, less its volume mean"},
    {"mean_u", "m s-1", "time average of u"},
    {"mean_v", "m s-1", "time average of v"},
    {"mean_w", "m s-1", "time average of w"},
    {"mean_p", "m2 s-2", "time average of p"},
};

static const struct sfx_quantity thermal_fields[] = {
    {"u", "m s-1", "velocity along x"},
    {"v", "m s-1", "velocity along y"},
    {"w", "m s-1", "vertical velocity"},
    {"theta", "K", "potential temperature"},
    {"p", "m2 s-2", "kinematic pressure, less its volume mean"},
    {"mean_u", "m s-1", "time average of u"},
    {"mean_v", "m s-1", "time average of v"},
    {"mean_w", "m s-1", "time average of w"},
    {"mean_theta", "K", "time average of theta"},
    {"mean_p", "m2 s-2", "time average of p"},
};

/* In both tables, what needs theta comes last. */
enum series_item {
    KINETIC_ENERGY,
    BULK_U,
    BULK_V,
    LARGEST_SPEED,
    DIVERGENCE,
    TIME_STEP,
    FRICTION_VELOCITY,
    BULK_THETA,
    SURFACE_HEAT_FLUX,
    SERIES_ITEMS
};

static const struct sfx_quantity series[SERIES_ITEMS] = {
    {"kinetic_energy", "m2 s-2", "volume mean of the kinetic energy"},
    {"u", "m s-1", "volume mean of the velocity along x"},
    {"v", "m s-1", "volume mean of the velocity along y"},
    {"largest_speed", "m s-1", "largest speed of a cell"},
    {"divergence", "s-1", "largest magnitude of the divergence of the face fluxes"},
    {"time_step", "s", "mean time step since the last record"},
    {"friction_velocity", "m s-1", "mean friction velocity of the ground"},
    {"theta", "K", "volume mean of the potential temperature"},
    {"surface_heat_flux", "K m s-1", "mean heat flux from the ground, per horizontal area"},
};

/* A field has these profiles, in this order; w has no fluxes. */
enum profile_item {
    MEAN,
    VARIANCE,
    RESOLVED_FLUX,
    SUBGRID_FLUX,
    FIELD_ITEMS,
    U_PROFILES = 0,
    V_PROFILES = U_PROFILES + FIELD_ITEMS,
    W_PROFILES = V_PROFILES + FIELD_ITEMS,
    W_SKEWNESS = W_PROFILES + RESOLVED_FLUX,
    TKE,
    EDDY_VISCOSITY,
    THETA_PROFILES,
    PROFILE_ITEMS = THETA_PROFILES + FIELD_ITEMS
};

static const struct sfx_quantity profiles[PROFILE_ITEMS] = {
    {"u", "m s-1", "mean velocity along x"},
    {"u_variance", "m2 s-2", "resolved variance of u"},
    {"u_flux_resolved", "m2 s-2", "resolved vertical flux of u", .on_faces = true},
    {"u_flux_subgrid", "m2 s-2", "subgrid and molecular vertical flux of u", .on_faces = true},
    {"v", "m s-1", "mean velocity along y"},
    {"v_variance", "m2 s-2", "resolved variance of v"},
    {"v_flux_resolved", "m2 s-2", "resolved vertical flux of v", .on_faces = true},
    {"v_flux_subgrid", "m2 s-2", "subgrid and molecular vertical flux of v", .on_faces = true},
    {"w", "m s-1", "mean vertical velocity"},
    {"w_variance", "m2 s-2", "resolved variance of w"},
    {"w_skewness", "1", "skewness of w; 0 where w does not vary"},
    {"tke", "m2 s-2", "resolved turbulent kinetic energy"},
    {"eddy_viscosity", "m2 s-1", "mean eddy viscosity"},
    {"theta", "K", "mean potential temperature"},
    {"theta_variance", "K2", "resolved variance of theta"},
    {"theta_flux_resolved", "K m s-1", "resolved vertical flux of theta", .on_faces = true},
    {"theta_flux_subgrid", "K m s-1", "subgrid and molecular vertical flux of theta",
     .on_faces = true},
};

static bool has_theta(const struct sfx_les *les)
{
    return les->physics.fields > SFX_LES_THETA;
}

static double column_count(const struct sfx_solver *solver)
{
    return (double)solver->grid.cells[0] * solver->grid.cells[1];
}

static int own_series_count(const struct sfx_les *les)
{
    return has_theta(les) ? SERIES_ITEMS : BULK_THETA;
}

void sfx_les_name_quantities(struct sfx_les *les)
{
    struct sfx_solver *solver = &les->solver;
    solver->fields = has_theta(les) ? thermal_fields : neutral_fields;
    solver->field_count = (les->physics.fields + 1) * (les->average.enabled ? 2 : 1);
    solver->series = series;
    solver->series_count = own_series_count(les);
    solver->profiles = profiles;
    solver->profile_count = has_theta(les) ? PROFILE_ITEMS : THETA_PROFILES;
}

static double mean_step(const struct sfx_history *history, int index)
{
    if (index == 0)
        return NAN;
    const double *earlier = sfx_record(history, index - 1);
    const double *later = sfx_record(history, index);
    return (later[SFX_RECORD_TIME] - earlier[SFX_RECORD_TIME]) /
           (later[SFX_RECORD_STEP] - earlier[SFX_RECORD_STEP]);
}

void sfx_les_series_row(const struct sfx_solver *solver, const struct sfx_history *history,
                        int index, double *row)
{
    const struct sfx_les *les = (const struct sfx_les *)solver;
    const double *totals = sfx_record(history, index) + SFX_RECORD_TOTALS;
    const double *past_masses = totals + (solver->sums - SFX_LES_TOTAL_SUMS); /* of scalars */
    double volume = totals[SFX_LES_TOTAL_VOLUME];
    row[KINETIC_ENERGY] = totals[SFX_LES_TOTAL_ENERGY] / volume;
    row[BULK_U] = totals[SFX_LES_TOTAL_U] / volume;
    row[BULK_V] = totals[SFX_LES_TOTAL_V] / volume;
    row[LARGEST_SPEED] = sqrt(past_masses[SFX_LES_LARGEST_SPEED_SQUARED]);
    row[DIVERGENCE] = past_masses[SFX_LES_LARGEST_DIVERGENCE];
    row[TIME_STEP] = mean_step(history, index);
    row[FRICTION_VELOCITY] = totals[SFX_LES_TOTAL_FRICTION] / column_count(solver);
    if (has_theta(les)) {
        row[BULK_THETA] = les->physics.reference_theta + totals[SFX_LES_TOTAL_THETA] / volume;
        row[SURFACE_HEAT_FLUX] = totals[SFX_LES_TOTAL_HEATING] / column_count(solver);
    }
    sfx_scalars_series_row(les, totals, row);
}

static void level_means(const struct sfx_solver *solver, const double *totals, int level,
                        double *means)
{
    int levels = solver->grid.cells[2];
    double weight = totals[sfx_les_moment_index(levels, SFX_LES_MOMENT_WEIGHT, level)];
    for (int moment = 0; moment < SFX_LES_MOMENTS; moment++)
        means[moment] = totals[sfx_les_moment_index(levels, moment, level)] /
                        (moment < SFX_LES_MOMENT_VOLUME_FLUX ? weight : column_count(solver));
}

static double variance(const double *means, int field)
{
    double mean = means[SFX_LES_MOMENT_VALUE + field];
    double excess = means[SFX_LES_MOMENT_SQUARE + field] - mean * mean;
    return excess < 0 ? 0 : excess; /* round-off may make it negative; NaN stays */
}

static double w_skewness(const double *means)
{
    /* Below this share of the mean square, the third moment is lost in round-off. */
    const double least_variance = 1e-8;
    double mean = means[SFX_LES_MOMENT_VALUE + SFX_LES_W];
    double second = variance(means, SFX_LES_W);
    double third = means[SFX_LES_MOMENT_W_CUBED] - mean * (3 * second + mean * mean);
    double scale = second * sqrt(second);
    bool is_even = scale == 0 || second < least_variance * mean * mean;
    return is_even ? 0 : third / scale;
}

static void field_profiles(const double *means, int field, double *row)
{
    row[MEAN] = means[SFX_LES_MOMENT_VALUE + field];
    row[VARIANCE] = variance(means, field);
    if (field == SFX_LES_W)
        return;
    row[RESOLVED_FLUX] =
        means[SFX_LES_MOMENT_ADVECTED + field] -
        means[SFX_LES_MOMENT_VOLUME_FLUX] * means[SFX_LES_MOMENT_FACE_VALUE + field];
    row[SUBGRID_FLUX] = means[SFX_LES_MOMENT_DIFFUSED + field];
}

void sfx_les_profile_row(const struct sfx_solver *solver, const double *totals, int level,
                         double *row)
{
    static const int starts[] = {U_PROFILES, V_PROFILES, W_PROFILES, THETA_PROFILES};
    const struct sfx_les *les = (const struct sfx_les *)solver;
    double means[SFX_LES_MOMENTS];
    level_means(solver, totals, level, means);
    for (int field = 0; field < SFX_MIN(les->physics.fields, SFX_COUNT(starts)); field++)
        field_profiles(means, field, row + starts[field]);
    if (has_theta(les))
        row[THETA_PROFILES + MEAN] += les->physics.reference_theta;
    row[W_SKEWNESS] = w_skewness(means);
    row[TKE] =
        (variance(means, SFX_LES_U) + variance(means, SFX_LES_V) + variance(means, SFX_LES_W)) / 2;
    row[EDDY_VISCOSITY] = means[SFX_LES_MOMENT_EDDY];
}

static int section_views(const struct sfx_les *les, struct sfx_view *views)
{
    const struct sfx_cut cut = {.vertical = true, .index = les->solver.grid.cells[1] / 2};
    int mean = les->physics.fields + 1;
    int count = 0;
    views[count++] =
        (struct sfx_view){"speed", "Speed in the plane", "m/s", SFX_LES_U, SFX_LES_W, .cut = cut};
    views[count++] = (struct sfx_view){"w", "Vertical velocity", "m/s",     SFX_LES_W,
                                       -1,  .diverging = true,   .cut = cut};
    if (has_theta(les))
        views[count++] =
            (struct sfx_view){"theta", "Potential temperature", "K", SFX_LES_THETA, -1, .cut = cut};
    if (sfx_les_averaged_time(les) > 0)
        views[count++] = (struct sfx_view){"mean_speed",     "Speed of the mean flow", "m/s",
                                           mean + SFX_LES_U, mean + SFX_LES_W,         .cut = cut};
    return count;
}

static int plan_views(const struct sfx_les *les, struct sfx_view *views)
{
    /* Near the ground, but clear of the cells that the wall model governs. */
    const struct sfx_cut cut = {.index = les->solver.grid.cells[2] / 10};
    int count = 0;
    views[count++] = (struct sfx_view){"speed_plan", "Horizontal speed", "m/s",
                                       SFX_LES_U,    SFX_LES_V,          .cut = cut};
    if (les->solver.grid.cells[2] > 1)
        views[count++] = (struct sfx_view){"w_plan", "Vertical velocity", "m/s",     SFX_LES_W,
                                           -1,       .diverging = true,   .cut = cut};
    return count;
}

int sfx_les_views(const struct sfx_solver *solver, struct sfx_clock now, struct sfx_view *views)
{
    (void)now;
    const struct sfx_les *les = (const struct sfx_les *)solver;
    const int *cells = solver->grid.cells;
    int count = cells[0] > 1 && cells[2] > 1 ? section_views(les, views) : 0;
    return count + (cells[0] > 1 && cells[1] > 1 ? plan_views(les, views + count) : 0);
}

void sfx_les_conclude(const struct sfx_solver *solver, const struct sfx_history *history,
                      struct sfx_diagnostics *diagnostics)
{
    const struct sfx_les *les = (const struct sfx_les *)solver;
    double *row = sfx_alloc(solver->series_count, sizeof *row);
    sfx_les_series_row(solver, history, history->count - 1, row);
    for (int i = 0; i < own_series_count(les); i++)
        sfx_report(diagnostics, series[i].name, row[i], series[i].unit);
    sfx_scalars_conclude(les, row, diagnostics);
    free(row);
    sfx_report(diagnostics, "steepest_slope", les->domain.terrain.steepest, "");

    double applications;
    double residual;
    sfx_les_solver_effort(les, &applications, &residual);
    sfx_report_text(diagnostics, "preconditioner", sfx_les_preconditioner_name(les));
    sfx_report(diagnostics, "pressure_iterations", applications, "");
    sfx_report(diagnostics, "pressure_residual", residual, "");
}
