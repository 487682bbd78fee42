/* The fields, the series and the pictures. */
#include <math.h>
#include <string.h>

#include "graphs/maxwell/parts.h"

static const struct sfx_quantity quantities[] = {
    {"ex", "V m-1", "electric field along x"},
    {"ey", "V m-1", "electric field along y"},
    {"ez", "V m-1", "electric field along z"},
    {"hx", "A m-1", "magnetic field along x"},
    {"hy", "A m-1", "magnetic field along y"},
    {"hz", "A m-1", "magnetic field along z"},
    {"energy", "J", "of the fields outside the layers"},
    {"electric_energy", "J", "the part of the electric field"},
    {"magnetic_energy", "J", "the part of the magnetic field"},
    {"peak_field", "V m-1", "largest magnitude of the electric field outside the layers"},
};

void sfx_maxwell_name_results(struct sfx_maxwell *maxwell, bool si)
{
    struct sfx_solver *solver = &maxwell->solver;
    for (int i = 0; i < SFX_COUNT(quantities); i++) {
        bool per_length =
            solver->space->mesh.dimension == 2 && strcmp(quantities[i].unit, "J") == 0;
        maxwell->quantities[i] = quantities[i];
        maxwell->quantities[i].unit = !si ? "1" : per_length ? "J m-1" : quantities[i].unit;
    }
    solver->fields = maxwell->quantities;
    solver->field_count = SFX_MAXWELL_FIELDS;
    solver->series = maxwell->quantities + SFX_MAXWELL_FIELDS;
    solver->series_count = SFX_COUNT(quantities) - SFX_MAXWELL_FIELDS;
    solver->sums = SFX_MAXWELL_SUMS;
    solver->maxima = SFX_MAXWELL_TOTALS - SFX_MAXWELL_SUMS;
    if (si) {
        solver->time = (struct sfx_unit){"s", "s"};
        solver->length = (struct sfx_unit){"m", "m"};
    }
}

void sfx_maxwell_submit_measure(struct sfx_solver *solver, struct sfx_reduction *totals)
{
    const struct sfx_maxwell *maxwell = (const struct sfx_maxwell *)solver;
    FOR_EACH_TILE (tile, &solver->tiling) {
        const struct sfx_maxwell_tile *own = &maxwell->tiles[tile];
        struct sfx_buffers buffers = {0};
        struct sfx_maxwell_measure m = {.layout = own->layout,
                                        .pitch = maxwell->fields.tiles[tile].pitch};
        for (int outer = 0; outer < 2; outer++)
            for (int i = 0; i < own->batch_counts[outer]; i++)
                m.batches[m.batch_count++] = own->batches[outer][i];
        m.buffers.plan = sfx_use(&buffers, own->plan, STARPU_R);
        m.buffers.fields = sfx_use(&buffers, maxwell->fields.handles[tile], STARPU_R);
        m.buffers.partials = sfx_use(&buffers, maxwell->partials, STARPU_SCRATCH);
        m.buffers.totals = sfx_use(&buffers, totals->parts[tile], STARPU_W);
        sfx_submit(&sfx_maxwell_measure_codelet, &buffers, &m, sizeof m, 3e-9 * m.pitch);
    }
}

void sfx_maxwell_submit_snapshot(struct sfx_solver *solver, struct sfx_clock now)
{
    (void)now;
    FOR_EACH_TILE (tile, &solver->tiling)
        sfx_submit_copy(solver->snapshot.handles[tile],
                        ((struct sfx_maxwell *)solver)->fields.handles[tile]);
}

int sfx_maxwell_judge(const struct sfx_solver *solver, const double *record)
{
    (void)solver;
    const double *totals = record + SFX_RECORD_TOTALS;
    if (isfinite(totals[SFX_MAXWELL_ELECTRIC] + totals[SFX_MAXWELL_MAGNETIC]))
        return SFX_OK;
    return sfx_fail(SFX_FAILED, "the run diverged by step %.0f, t = %g; try a smaller time.cfl",
                    record[SFX_RECORD_STEP], record[SFX_RECORD_TIME]);
}

void sfx_maxwell_series_row(const struct sfx_solver *solver, const struct sfx_history *history,
                            int index, double *row)
{
    (void)solver;
    const double *totals = sfx_record(history, index) + SFX_RECORD_TOTALS;
    *row++ = totals[SFX_MAXWELL_ELECTRIC] + totals[SFX_MAXWELL_MAGNETIC];
    *row++ = totals[SFX_MAXWELL_ELECTRIC];
    *row++ = totals[SFX_MAXWELL_MAGNETIC];
    *row = sqrt(totals[SFX_MAXWELL_PEAK]);
}

int sfx_maxwell_views(const struct sfx_solver *solver, struct sfx_clock now, struct sfx_view *views)
{
    (void)solver;
    (void)now;
    static const int shown[] = {0, 1, 2, 5};
    for (int i = 0; i < SFX_COUNT(shown); i++) {
        const char *name = quantities[shown[i]].name;
        views[i] = (struct sfx_view){name, name, name, shown[i], -1, .diverging = true};
    }
    return SFX_COUNT(shown);
}

void sfx_maxwell_conclude(const struct sfx_solver *solver, const struct sfx_history *history,
                          struct sfx_diagnostics *diagnostics)
{
    const struct sfx_maxwell *maxwell = (const struct sfx_maxwell *)solver;
    double row[SFX_COUNT(quantities)] = {0};
    sfx_maxwell_series_row(solver, history, history->count - 1, row);
    for (int i = 0; i < solver->series_count; i++)
        sfx_report(diagnostics, solver->series[i].name, row[i],
                   *solver->time.name ? solver->series[i].unit : "");
    sfx_report(diagnostics, "time_step", maxwell->stepper.step, solver->time.name);
    sfx_report(diagnostics, "stable_step", maxwell->stable_step, solver->time.name);
}
