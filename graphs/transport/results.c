#include "codelets/transport/measure.h"
#include "graphs/transport/parts.h"

static const struct sfx_quantity fields[] = {{"f", "1", "the transported quantity"}};

static const struct sfx_quantity series[] = {
    {"mass", "1", "integral of f"},
    {"l2_norm", "1", "root of the integral of f squared"},
    {"minimum", "1", "least value of f at a node"},
    {"maximum", "1", "largest value of f at a node"},
    {"inflow", "1", "rate at which f enters through the boundary"},
    {"outflow", "1", "rate at which f leaves through the boundary"},
    {"source", "1", "integral of the source"},
};

void sfx_transport_name_results(struct sfx_solver *solver)
{
    solver->fields = fields;
    solver->field_count = SFX_COUNT(fields);
    solver->series = series;
    solver->series_count = SFX_COUNT(series);
    solver->sums = SFX_TRANSPORT_SUMS;
    solver->maxima = SFX_TRANSPORT_TOTALS - SFX_TRANSPORT_SUMS;
}

static int use_given(struct sfx_buffers *buffers, struct sfx_given given, int tile)
{
    return sfx_use(buffers, given.handles ? given.handles[tile] : NULL, STARPU_R);
}

/* A formula that fails here has failed, or will, in the steps that end or begin at this time. */
void sfx_transport_submit_measure(struct sfx_solver *solver, struct sfx_reduction *totals)
{
    struct sfx_transport *transport = (struct sfx_transport *)solver;
    struct sfx_given source, inflow;
    bool known = sfx_transport_given_at(transport, (struct sfx_moments){&transport->time, 1},
                                        &source, &inflow) == SFX_OK;
    FOR_EACH_TILE (tile, &solver->tiling) {
        struct sfx_buffers buffers = {0};
        struct sfx_transport_measure m = {.quadrature = transport->weights[tile].counts,
                                          .boundary_count =
                                              transport->domain.borders[tile].items[0].own.count};
        m.buffers.f = sfx_use(&buffers, transport->f.handles[tile], STARPU_R);
        m.buffers.quadrature = sfx_use(&buffers, transport->weights[tile].handle, STARPU_R);
        m.buffers.fluxes = sfx_use(&buffers, transport->fluxes[tile], STARPU_R);
        m.buffers.source = known ? use_given(&buffers, source, tile) : SFX_NO_BUFFER;
        m.buffers.inflow = known ? use_given(&buffers, inflow, tile) : SFX_NO_BUFFER;
        m.buffers.scratch = sfx_use(&buffers, transport->scratch, STARPU_SCRATCH);
        m.buffers.totals = sfx_use(&buffers, totals->parts[tile], STARPU_W);
        sfx_submit(&sfx_transport_measure_codelet, &buffers, &m, sizeof m,
                   1e-9 * transport->f.tiles[tile].columns);
    }
    sfx_transport_give_back(transport, source);
    sfx_transport_give_back(transport, inflow);
}

void sfx_transport_submit_snapshot(struct sfx_solver *solver, struct sfx_clock now)
{
    (void)now;
    struct sfx_transport *transport = (struct sfx_transport *)solver;
    FOR_EACH_TILE (tile, &solver->tiling)
        sfx_submit_copy(solver->snapshot.handles[tile], transport->f.handles[tile]);
}

void sfx_transport_series_row(const struct sfx_solver *solver, const struct sfx_history *history,
                              int index, double *row)
{
    (void)solver;
    const double *totals = sfx_record(history, index) + SFX_RECORD_TOTALS;
    *row++ = totals[SFX_TRANSPORT_MASS];
    *row++ = sqrt(totals[SFX_TRANSPORT_SQUARE]);
    *row++ = 0 - totals[SFX_TRANSPORT_NEGATED_MINIMUM];
    *row++ = totals[SFX_TRANSPORT_MAXIMUM];
    *row++ = totals[SFX_TRANSPORT_INFLOW];
    *row++ = totals[SFX_TRANSPORT_OUTFLOW];
    *row = totals[SFX_TRANSPORT_SOURCE];
}

int sfx_transport_views(const struct sfx_solver *solver, struct sfx_clock now,
                        struct sfx_view *views)
{
    (void)solver;
    (void)now;
    views[0] = (struct sfx_view){"f", "f", "f", .second_field = -1};
    return 1;
}

void sfx_transport_conclude(const struct sfx_solver *solver, const struct sfx_history *history,
                            struct sfx_diagnostics *diagnostics)
{
    const struct sfx_transport *transport = (const struct sfx_transport *)solver;
    double row[SFX_COUNT(series)];
    sfx_transport_series_row(solver, history, history->count - 1, row);
    for (int i = 0; i < SFX_COUNT(series); i++)
        sfx_report(diagnostics, series[i].name, row[i], "");
    sfx_report(diagnostics, "time_step", transport->stepper.step, "");
    const struct sfx_sweep *sweep =
        transport->whole.sweep ? transport->whole.sweep : transport->partial.sweep;
    sfx_report(diagnostics, "solves_per_subcell", sweep ? sweep->repeats : NAN, "");
}
