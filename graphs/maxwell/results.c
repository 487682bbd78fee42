/* The fields, the series and the pictures. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/maxwell/parts.h"

static const struct sfx_quantity quantities[] = {
    {"ex", "V m-1", "electric field along x"},
    {"ey", "V m-1", "electric field along y"},
    {"ez", "V m-1", "electric field along z"},
    {"hx", "A m-1", "magnetic field along x"},
    {"hy", "A m-1", "magnetic field along y"},
    {"hz", "A m-1", "magnetic field along z"},
    {"energy", "J", "energy of the fields outside the layers"},
    {"electric_energy", "J", "energy of the electric field"},
    {"magnetic_energy", "J", "energy of the magnetic field"},
    {"peak_field", "V m-1", "largest magnitude of the electric field outside the layers"},
};

enum {
    MEASURES = SFX_COUNT(quantities) - SFX_MAXWELL_FIELDS,
    MOST_RESULTS = SFX_COUNT(quantities) + SFX_MAXWELL_FIELDS * SFX_MOST_PROBES +
                   (2 * SFX_MAXWELL_FIELDS + 1) * SFX_MOST_FREQUENCIES
};

/* The fields, the series, and the probes' figures in the summary. */
struct sfx_maxwell_results {
    int count;
    struct sfx_quantity items[MOST_RESULTS + SFX_MOST_PROBES];
    struct label {
        char name[SFX_MOST_PROBE_NAME + 8], description[128];
    } labels[MOST_RESULTS + SFX_MOST_PROBES];
};

/* Returns where to write its texts. */
static struct label *add_result(struct sfx_maxwell_results *results, const char *unit)
{
    struct label *label = &results->labels[results->count];
    results->items[results->count++] = (struct sfx_quantity){label->name, unit, label->description};
    return label;
}

static void name_fields(struct sfx_maxwell *maxwell)
{
    struct sfx_maxwell_results *results = maxwell->results;
    for (int i = 0; i < SFX_MAXWELL_FIELDS; i++)
        results->items[results->count++] = quantities[i];
    for (int part = 0; part < 2 * maxwell->spectra.count; part++)
        for (int i = 0; i < SFX_MAXWELL_FIELDS; i++) {
            int frequency = part / 2;
            struct label *label = add_result(results, i < 3 ? "V s m-1" : "A s m-1");
            snprintf(label->name, sizeof label->name, "%s_%s_%d", quantities[i].name,
                     part % 2 ? "im" : "re", frequency + 1);
            snprintf(label->description, sizeof label->description,
                     "%s part of the transform of %s at frequency %g",
                     part % 2 ? "imaginary" : "real", quantities[i].name,
                     maxwell->spectra.frequencies[frequency]);
        }
}

static void name_series(struct sfx_maxwell *maxwell)
{
    struct sfx_maxwell_results *results = maxwell->results;
    bool is_plane = maxwell->domain.space.mesh.dimension == 2;
    for (int i = SFX_MAXWELL_FIELDS; i < SFX_COUNT(quantities); i++) {
        results->items[results->count++] = quantities[i];
        if (is_plane && strcmp(quantities[i].unit, "J") == 0)
            results->items[results->count - 1].unit = "J m-1";
    }
    for (int i = 0; i < maxwell->radar.count; i++) {
        struct label *label = add_result(results, is_plane ? "m" : "m2");
        snprintf(label->name, sizeof label->name, "cross_section_%d", i + 1);
        snprintf(label->description, sizeof label->description,
                 "radar cross-section at frequency %g, from the run so far",
                 maxwell->spectra.frequencies[i]);
    }
    for (int i = 0; i < maxwell->probes.taps.sums.count; i++) {
        const struct sfx_quantity *field = &quantities[i % SFX_MAXWELL_FIELDS];
        const char *probe = maxwell->probes.names.items[i / SFX_MAXWELL_FIELDS];
        struct label *label = add_result(results, field->unit);
        snprintf(label->name, sizeof label->name, "%s_%s", probe, field->name);
        snprintf(label->description, sizeof label->description, "%s at the probe %s",
                 field->description, probe);
    }
}

static int first_measure(const struct sfx_solver *solver)
{
    return solver->sums - SFX_MAXWELL_SUMS;
}

void sfx_maxwell_name_results(struct sfx_maxwell *maxwell, bool si)
{
    struct sfx_solver *solver = &maxwell->solver;
    struct sfx_maxwell_results *results = maxwell->results = sfx_alloc(1, sizeof *results);
    name_fields(maxwell);
    solver->fields = results->items;
    solver->field_count = results->count;
    name_series(maxwell);
    solver->series = results->items + solver->field_count;
    solver->series_count = results->count - solver->field_count;
    for (int i = 0; i < maxwell->probes.names.count; i++) {
        struct label *label = add_result(results, quantities[0].unit);
        snprintf(label->name, sizeof label->name, "%s_peak", maxwell->probes.names.items[i]);
    }
    for (int i = 0; i < results->count && !si; i++)
        results->items[i].unit = "1";
    const struct sfx_maxwell_sums *radar = &maxwell->radar.taps.sums;
    solver->sums =
        maxwell->probes.taps.sums.count + radar->count + radar->constant_count + SFX_MAXWELL_SUMS;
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
                                        .pitch = maxwell->fields.tiles[tile].pitch,
                                        .first_total = first_measure(solver)};
        for (int outer = 0; outer < 2; outer++)
            for (int i = 0; i < own->batch_counts[outer]; i++)
                m.batches[m.batch_count++] = own->batches[outer][i];
        m.buffers.plan = sfx_use(&buffers, own->plan, STARPU_R);
        m.buffers.fields = sfx_use(&buffers, maxwell->fields.handles[tile], STARPU_R);
        m.buffers.partials = sfx_use(&buffers, maxwell->partials, STARPU_SCRATCH);
        m.buffers.totals = sfx_use(&buffers, totals->parts[tile], STARPU_W);
        sfx_submit(&sfx_maxwell_measure_codelet, &buffers, &m, sizeof m, 3e-9 * m.pitch);
    }
    sfx_taps_submit(&maxwell->probes.taps, totals);
    sfx_taps_submit(&maxwell->radar.taps, totals);
}

int sfx_maxwell_judge(const struct sfx_solver *solver, const double *record)
{
    const double *totals = record + SFX_RECORD_TOTALS + first_measure(solver);
    if (isfinite(totals[SFX_MAXWELL_ELECTRIC] + totals[SFX_MAXWELL_MAGNETIC]))
        return SFX_OK;
    return sfx_fail(SFX_FAILED, "the run diverged by step %.0f, t = %g; try a smaller time.cfl",
                    record[SFX_RECORD_STEP], record[SFX_RECORD_TIME]);
}

void sfx_maxwell_series_row(const struct sfx_solver *solver, const struct sfx_history *history,
                            int index, double *row)
{
    const struct sfx_maxwell *maxwell = (const struct sfx_maxwell *)solver;
    const double *observed = sfx_record(history, index) + SFX_RECORD_TOTALS;
    const double *totals = observed + first_measure(solver);
    *row++ = totals[SFX_MAXWELL_ELECTRIC] + totals[SFX_MAXWELL_MAGNETIC];
    *row++ = totals[SFX_MAXWELL_ELECTRIC];
    *row++ = totals[SFX_MAXWELL_MAGNETIC];
    *row++ = sqrt(totals[SFX_MAXWELL_PEAK]);
    for (int i = 0; i < maxwell->radar.count; i++)
        *row++ = sfx_maxwell_cross_section(maxwell, observed, i);
    memcpy(row, observed, maxwell->probes.taps.sums.count * sizeof *row);
}

int sfx_maxwell_views(const struct sfx_solver *solver, struct sfx_clock now, struct sfx_view *views)
{
    (void)now;
    static const int shown[] = {0, 1, 2, 5};
    for (int i = 0; i < SFX_COUNT(shown); i++) {
        const char *name = quantities[shown[i]].name;
        const char *label = !*solver->time.name ? name : shown[i] < 3 ? "V/m" : "A/m";
        views[i] = (struct sfx_view){name, name, label, shown[i], -1, .diverging = true};
    }
    return SFX_COUNT(shown);
}

static void report(const struct sfx_solver *solver, const struct sfx_quantity *quantity,
                   double value, struct sfx_diagnostics *diagnostics)
{
    sfx_report(diagnostics, quantity->name, value, *solver->time.name ? quantity->unit : "");
}

/* Whether every cross-section has stayed within 2% over the last twentieth of the records. */
static bool has_settled(const struct sfx_maxwell *maxwell, const struct sfx_history *history)
{
    const double *last = sfx_record(history, history->count - 1) + SFX_RECORD_TOTALS;
    for (int i = 0; i < maxwell->radar.count; i++) {
        double final = sfx_maxwell_cross_section(maxwell, last, i);
        for (int index = (history->count - 1) * 19 / 20; index < history->count; index++)
            if (fabs(sfx_maxwell_cross_section(maxwell,
                                               sfx_record(history, index) + SFX_RECORD_TOTALS, i) -
                     final) >= 0.02 * final)
                return false;
    }
    return true;
}

void sfx_maxwell_conclude(const struct sfx_solver *solver, const struct sfx_history *history,
                          struct sfx_diagnostics *diagnostics)
{
    const struct sfx_maxwell *maxwell = (const struct sfx_maxwell *)solver;
    double row[MOST_RESULTS] = {0};
    sfx_maxwell_series_row(solver, history, history->count - 1, row);
    for (int i = 0; i < MEASURES + maxwell->radar.count; i++)
        report(solver, &solver->series[i], row[i], diagnostics);
    for (int probe = 0; probe < maxwell->probes.names.count; probe++) {
        double peak = 0;
        for (int index = 0; index < history->count; index++) {
            const double *field = sfx_record(history, index) + SFX_RECORD_TOTALS +
                                  (ptrdiff_t)SFX_MAXWELL_FIELDS * probe;
            peak = fmax(peak, sfx_pack_dot(field, field, 3));
        }
        report(solver, &solver->series[solver->series_count + probe], sqrt(peak), diagnostics);
    }
    if (!has_settled(maxwell, history))
        diagnostics->remark =
            "a cross-section has not settled; run on until the pulse and its echo have left";
    sfx_report(diagnostics, "time_step", maxwell->stepper.step, solver->time.name);
    sfx_report(diagnostics, "stable_step", maxwell->stable_step, solver->time.name);
}
