/* The fields, series and pictures. */
#include "graphs/vlasov/parts.h"

static void add_field(struct sfx_vlasov *vlasov, const char *name, const char *description)
{
    vlasov->fields[vlasov->solver.field_count++] = (struct sfx_quantity){name, "1", description};
}

static void add_series(struct sfx_vlasov *vlasov, const char *name, const char *description)
{
    vlasov->series[vlasov->solver.series_count++] = (struct sfx_quantity){name, "1", description};
}

void sfx_vlasov_name_results(struct sfx_vlasov *vlasov)
{
    vlasov->solver.fields = vlasov->fields;
    vlasov->solver.series = vlasov->series;
    vlasov->solver.sums = SFX_VLASOV_TOTALS;
    add_field(vlasov, "rho", "density");
    add_series(vlasov, "mass", "integral of the density");
    for (int axis = 0; axis < vlasov->grid.axes; axis++) {
        add_field(vlasov, axis ? "v" : "u", "mean velocity");
        add_series(vlasov, axis ? "momentum_y" : "momentum_x", "integral of the momentum");
    }
    add_field(vlasov, "temperature", "variance of the velocity along an axis");
    add_series(vlasov, "kinetic_energy", "integral of f v^2 / 2");
    if (vlasov->has_poisson) {
        add_field(vlasov, "ex", "electric field");
        add_series(vlasov, "field_energy", "integral of ex^2 / 2");
        add_series(vlasov, "energy", "kinetic and field energy");
    }
    add_series(vlasov, "fringe_share", "share of the mass at the outermost velocities");
}

static double fringe_share(const double *totals)
{
    return totals[SFX_VLASOV_MASS] > 0 ? totals[SFX_VLASOV_FRINGE] / totals[SFX_VLASOV_MASS] : 0;
}

void sfx_vlasov_series_row(const struct sfx_solver *solver, const struct sfx_history *history,
                           int index, double *row)
{
    const struct sfx_vlasov *vlasov = (const struct sfx_vlasov *)solver;
    const double *totals = sfx_record(history, index) + SFX_RECORD_TOTALS;
    *row++ = totals[SFX_VLASOV_MASS];
    for (int axis = 0; axis < vlasov->grid.axes; axis++)
        *row++ = totals[SFX_VLASOV_MOMENTUM + axis];
    *row++ = totals[SFX_VLASOV_KINETIC];
    if (vlasov->has_poisson) {
        *row++ = totals[SFX_VLASOV_FIELD_ENERGY];
        *row++ = totals[SFX_VLASOV_KINETIC] + totals[SFX_VLASOV_FIELD_ENERGY];
    }
    *row = fringe_share(totals);
}

/* Without `totals`, it writes the snapshot. */
static void submit_observe(struct sfx_vlasov *vlasov, struct sfx_reduction *totals)
{
    sfx_vlasov_submit_moments(vlasov);
    FOR_EACH_TILE (tile, &vlasov->solver.tiling) {
        const struct sfx_tile *place = &vlasov->moments.tiles[tile];
        struct sfx_buffers buffers = {0};
        struct sfx_vlasov_observe o = {vlasov->grid.axes, place->pitch,
                                       vlasov->weights[tile].counts};
        o.buffers.quadrature = sfx_use(&buffers, vlasov->weights[tile].handle, STARPU_R);
        o.buffers.moments = sfx_use(&buffers, vlasov->moments.handles[tile], STARPU_R);
        sfx_poisson_use(&vlasov->poisson, tile, &buffers, &o.buffers.field, &o.buffers.column_of);
        o.buffers.snapshot =
            sfx_use(&buffers, totals ? NULL : vlasov->solver.snapshot.handles[tile], STARPU_W);
        o.buffers.totals = sfx_use(&buffers, totals ? totals->parts[tile] : NULL, STARPU_W);
        o.buffers.partials = sfx_use(&buffers, vlasov->partials, STARPU_SCRATCH);
        sfx_submit(&sfx_vlasov_observe_codelet, &buffers, &o, sizeof o, 1e-8 * place->columns);
    }
}

void sfx_vlasov_submit_measure(struct sfx_solver *solver, struct sfx_reduction *totals)
{
    submit_observe((struct sfx_vlasov *)solver, totals);
}

void sfx_vlasov_submit_snapshot(struct sfx_solver *solver, struct sfx_clock now)
{
    (void)now;
    submit_observe((struct sfx_vlasov *)solver, NULL);
}

/* The density may dip below zero beside a vacuum, which does no harm. */
int sfx_vlasov_judge(const struct sfx_solver *solver, const double *record)
{
    (void)solver;
    const double *totals = record + SFX_RECORD_TOTALS;
    if (isfinite(totals[SFX_VLASOV_KINETIC] + totals[SFX_VLASOV_FIELD_ENERGY]))
        return SFX_OK;
    return sfx_fail(SFX_FAILED,
                    "the run diverged by step %.0f, t = %g; try a finer mesh, more velocities or a "
                    "shorter step",
                    record[SFX_RECORD_STEP], record[SFX_RECORD_TIME]);
}

int sfx_vlasov_views(const struct sfx_solver *solver, struct sfx_clock now, struct sfx_view *views)
{
    (void)now;
    const struct sfx_vlasov *vlasov = (const struct sfx_vlasov *)solver;
    int axes = vlasov->grid.axes;
    views[0] = (struct sfx_view){"density", "Density", "rho", 0, -1};
    views[1] = (struct sfx_view){"temperature", "Temperature", "temperature", 1 + axes, -1};
    if (vlasov->has_poisson)
        views[2] = (struct sfx_view){"ex", "Electric field", "ex", 2 + axes, -1, true};
    return 2 + vlasov->has_poisson;
}

void sfx_vlasov_conclude(const struct sfx_solver *solver, const struct sfx_history *history,
                         struct sfx_diagnostics *diagnostics)
{
    const double most_fringe = 1e-3;
    const struct sfx_vlasov *vlasov = (const struct sfx_vlasov *)solver;
    double row[SFX_COUNT(vlasov->series)] = {0}, fringe = 0;
    sfx_vlasov_series_row(solver, history, history->count - 1, row);
    for (int i = 0; i < solver->series_count; i++)
        sfx_report(diagnostics, solver->series[i].name, row[i], "");
    sfx_streaming_report(&vlasov->streaming, diagnostics);
    for (int i = 0; i < history->count; i++)
        fringe = fmax(fringe, fringe_share(sfx_record(history, i) + SFX_RECORD_TOTALS));
    if (fringe > most_fringe)
        diagnostics->remark = "over 0.1% of the mass reached the outermost velocities, where the "
                              "grid wraps round; raise physics.velocities.limit";
}
