/* The fields, the series and the pictures. */
#include <stdio.h>

#include "codelets/two_fluid/probe.h"
#include "graphs/two_fluid/parts.h"

const struct sfx_quantity sfx_tf_field_list[SFX_TF_FIELDS] = {
    {"rho", "kg m-3", "density"},
    {"u", "m s-1", "velocity along x"},
    {"v", "m s-1", "velocity along y"},
    {"p", "Pa", "pressure"},
    {"phi", "1", "colour: 0 in the liquid, 1 in the gas"},
    {"schlieren", "1", "log10(1 + L |grad rho| / rho), with L the domain's longer side"},
};

static const struct sfx_quantity totals_of_rings[SFX_TF_TOTALS] = {
    {"liquid_mass", "kg", "mass of the liquid"},
    {"gas_mass", "kg", "mass of the gas"},
    {"liquid_volume", "m3", "volume of the liquid"},
    {"gas_volume", "m3", "volume of the gas"},
    {"momentum_x", "kg m s-1", "integral of rho u"},
    {"momentum_y", "kg m s-1", "integral of rho v"},
    {"energy", "J", "internal and kinetic energy"},
    {"max_p", "Pa", "highest pressure"},
    {"min_p", "Pa", "lowest pressure"},
    {"max_speed", "m s-1", "highest speed"},
};

static const char *const units_per_depth[SFX_TF_SUMS] = {"kg m-1", "kg m-1", "m2",   "m2",
                                                         "kg s-1", "kg s-1", "J m-1"};

/* The probes' values come first among the totals, and last in the series. */
static int probe_totals(const struct sfx_solver *solver)
{
    return solver->sums - SFX_TF_SUMS;
}

void sfx_tf_name_results(struct sfx_two_fluid *flow)
{
    struct sfx_solver *solver = &flow->solver;
    solver->time = (struct sfx_unit){"s", "s"};
    solver->length = (struct sfx_unit){"m", "m"};
    solver->fields = sfx_tf_field_list;
    solver->field_count = SFX_TF_FIELDS;
    solver->sums = SFX_TF_PRIMITIVES * flow->probes.names.count + SFX_TF_SUMS;
    solver->maxima = SFX_TF_TOTALS - SFX_TF_SUMS;
    solver->series = flow->series;
    solver->series_count = solver->sums + solver->maxima;
    for (int i = 0; i < SFX_TF_TOTALS; i++) {
        flow->series[i] = totals_of_rings[i];
        if (i < SFX_TF_SUMS && !flow->domain.axisymmetric)
            flow->series[i].unit = units_per_depth[i];
    }
    for (int i = 0; i < probe_totals(solver); i++) {
        struct sfx_quantity *column = &flow->series[SFX_TF_TOTALS + i];
        *column = sfx_tf_field_list[i % SFX_TF_PRIMITIVES];
        snprintf(flow->probe_columns[i], sizeof flow->probe_columns[i], "%s_%s",
                 flow->probes.names.items[i / SFX_TF_PRIMITIVES], column->name);
        column->name = flow->probe_columns[i];
    }
}

static void submit_probes(const struct sfx_two_fluid *flow, int tile, starpu_data_handle_t totals)
{
    const struct sfx_tile *place = &flow->state.tiles[tile];
    for (int i = 0; i < flow->probes.names.count; i++) {
        struct sfx_tf_probe probe = {*place, flow->probes.cells[i][1] - place->y0,
                                     flow->probes.cells[i][0] - place->x0, SFX_TF_PRIMITIVES * i};
        if (probe.row < 0 || probe.row >= place->rows || probe.column < 0 ||
            probe.column >= place->columns)
            continue;
        struct sfx_buffers buffers = {0};
        sfx_use(&buffers, flow->state.handles[tile], STARPU_R);
        sfx_use(&buffers, totals, STARPU_RW);
        /* Costed like a pass over the tile, so that a core never pulls the tile off a GPU. */
        sfx_submit(&sfx_tf_probe_codelet, &buffers, &probe, sizeof probe,
                   sfx_tf_cost(flow, tile, 0.1));
    }
}

void sfx_tf_submit_measure(struct sfx_solver *solver, struct sfx_reduction *totals)
{
    const struct sfx_two_fluid *flow = (const struct sfx_two_fluid *)solver;
    FOR_EACH_TILE (tile, &solver->tiling) {
        struct sfx_buffers buffers = {0};
        struct sfx_tf_measure m = {flow->domain, flow->state.tiles[tile], probe_totals(solver)};
        m.buffers.state = sfx_use(&buffers, flow->state.handles[tile], STARPU_R);
        m.buffers.partials = sfx_use(&buffers, flow->partials, STARPU_SCRATCH);
        m.buffers.totals = sfx_use(&buffers, totals->parts[tile], STARPU_W);
        sfx_submit(&sfx_tf_measure_codelet, &buffers, &m, sizeof m, sfx_tf_cost(flow, tile, 0.1));
        submit_probes(flow, tile, totals->parts[tile]);
    }
}

void sfx_tf_submit_snapshot(struct sfx_solver *solver, struct sfx_clock now)
{
    const struct sfx_two_fluid *flow = (const struct sfx_two_fluid *)solver;
    (void)now;
    FOR_EACH_TILE (tile, &solver->tiling) {
        struct sfx_buffers buffers = {0};
        struct sfx_tf_fields f = {flow->domain, flow->state.tiles[tile],
                                  solver->snapshot.tiles[tile]};
        sfx_tf_sides_of(flow, tile, f.sides);
        f.buffers.state = sfx_use(&buffers, flow->state.handles[tile], STARPU_RW);
        f.buffers.snapshot = sfx_use(&buffers, solver->snapshot.handles[tile], STARPU_W);
        sfx_halo_fill(flow->halo, tile, &buffers, &f.edges);
        sfx_submit(&sfx_tf_fields_codelet, &buffers, &f, sizeof f, sfx_tf_cost(flow, tile, 1));
    }
}

void sfx_tf_series_row(const struct sfx_solver *solver, const struct sfx_history *history,
                       int index, double *row)
{
    const double *totals = sfx_record(history, index) + SFX_RECORD_TOTALS;
    memcpy(row, totals + probe_totals(solver), SFX_TF_TOTALS * sizeof *row);
    memcpy(row + SFX_TF_TOTALS, totals, probe_totals(solver) * sizeof *row);
    row[SFX_TF_HIGHEST_TENSION] = -row[SFX_TF_HIGHEST_TENSION];
    row[SFX_TF_SPEED_SQUARED] = sqrt(row[SFX_TF_SPEED_SQUARED]);
}

int sfx_tf_views(const struct sfx_solver *solver, struct sfx_clock now, struct sfx_view *views)
{
    (void)solver;
    (void)now;
    static const struct sfx_view shown[] = {
        {"schlieren", "Schlieren", "log10(1 + L |grad rho| / rho)", SFX_TF_SCHLIEREN, -1},
        {"density", "Density", "kg/m3", SFX_TF_RHO, -1},
        {"pressure", "Pressure", "Pa", SFX_TF_P, -1},
        {"phi", "Colour", "0 liquid, 1 gas", SFX_TF_PHI, -1},
    };
    memcpy(views, shown, sizeof shown);
    return SFX_COUNT(shown);
}

void sfx_tf_conclude(const struct sfx_solver *solver, const struct sfx_history *history,
                     struct sfx_diagnostics *diagnostics)
{
    const struct sfx_two_fluid *flow = (const struct sfx_two_fluid *)solver;
    static const int reported[] = {SFX_TF_LIQUID_MASS,     SFX_TF_GAS_MASS,
                                   SFX_TF_ENERGY,          SFX_TF_HIGHEST_P,
                                   SFX_TF_HIGHEST_TENSION, SFX_TF_SPEED_SQUARED};
    double row[SFX_COUNT(flow->series)];
    sfx_tf_series_row(solver, history, history->count - 1, row);
    for (int i = 0; i < SFX_COUNT(reported); i++) {
        const struct sfx_quantity *total = &flow->series[reported[i]];
        sfx_report(diagnostics, total->name, row[reported[i]], total->unit);
    }
    sfx_report(diagnostics, "time_step", flow->stepper.step, solver->time.name);
}
