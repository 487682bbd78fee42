#include "src/run/report_charts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    MOST_SPANS = 500
};

/* The caller frees it. */
static char *label_of(const char *name, const char *unit)
{
    return *unit && strcmp(unit, "1") != 0 ? sfx_format("%s (%s)", name, unit)
                                           : sfx_format("%s", name);
}

static void add_chart(struct sfx_page *page, const struct sfx_quantity *quantity, char *x, char *y,
                      const struct sfx_line *lines, int count)
{
    fputs("<figure>", page->stream);
    sfx_page_lines(page, (struct sfx_axis_style){x}, (struct sfx_axis_style){y}, lines, count);
    sfx_page_element(page, "figcaption", quantity->description);
    fputs("</figure>\n", page->stream);
    free(x);
    free(y);
}

/* Keeps the least and the largest of each span of records, so that no peak is lost. */
static int thin(struct sfx_sample *samples, int count)
{
    int span = SFX_CEIL_DIV(count, MOST_SPANS), kept = 0;
    for (int first = 0; first < count; first += span) {
        int low = first, high = first;
        for (int i = first; i < SFX_MIN(first + span, count); i++) {
            low = samples[i].y < samples[low].y ? i : low;
            high = samples[i].y >= samples[high].y ? i : high;
        }
        struct sfx_sample later = samples[SFX_MAX(low, high)];
        samples[kept++] = samples[SFX_MIN(low, high)];
        if (low != high)
            samples[kept++] = later;
    }
    return kept;
}

/* In single precision, so that round-off does not fill a chart; and none too large for an axis. */
static double shown(double value)
{
    return fabs(value) < 1e30 ? (fabs(value) < 1e-30 ? value : (float)value) : NAN;
}

void sfx_chart_series(struct sfx_page *page, const struct sfx_solver *solver,
                      const struct sfx_history *series)
{
    int count = series->count;
    size_t width = solver->series_count;
    if (count < 2)
        return;
    double *rows = sfx_alloc(count, width * sizeof *rows);
    struct sfx_sample *samples = sfx_alloc(count, sizeof *samples);
    for (int record = 0; record < count; record++)
        solver->type->series_row(solver, series, record, rows + record * width);
    sfx_page_element(page, "h2", "Against time");
    for (size_t i = 0; i < width; i++) {
        const struct sfx_quantity *quantity = &solver->series[i];
        for (int record = 0; record < count; record++)
            samples[record] = (struct sfx_sample){sfx_record(series, record)[SFX_RECORD_TIME],
                                                  shown(rows[record * width + i])};
        struct sfx_line line = {NULL, samples, thin(samples, count)};
        add_chart(page, quantity, label_of("time", solver->time.name),
                  label_of(quantity->name, quantity->unit), &line, 1);
    }
    free(samples);
    free(rows);
}

void sfx_report_series(struct sfx_page *page, const struct sfx_recorder *series)
{
    struct sfx_history arrived = series->history;
    arrived.count -= series->unread;
    sfx_chart_series(page, series->solver, &arrived);
}

static struct sfx_line profile_line(const struct sfx_solver *solver, const double *record,
                                    int index, struct sfx_sample *samples)
{
    bool on_faces = solver->profiles[index].on_faces;
    int levels = solver->grid.cells[2] + on_faces;
    double *row = sfx_alloc(solver->profile_count, sizeof *row);
    for (int level = 0; level < levels; level++) {
        solver->type->profile_row(solver, record + SFX_RECORD_TOTALS, level, row);
        samples[level] = (struct sfx_sample){shown(row[index]),
                                             on_faces ? solver->grid.edges[2][level]
                                                      : sfx_grid_centre(&solver->grid, 2, level)};
    }
    free(row);
    return (struct sfx_line){NULL, samples, levels};
}

void sfx_report_profiles(struct sfx_page *page, const struct sfx_recorder *profiles)
{
    const struct sfx_solver *solver = profiles->solver;
    int count = profiles->history.count - profiles->unread;
    if (count < 2)
        return;
    size_t most = solver->grid.cells[2] + 1;
    struct sfx_sample *samples = sfx_alloc(2 * most, sizeof *samples);
    sfx_page_element(page, "h2", "Profiles");
    for (int i = 0; i < solver->profile_count; i++) {
        struct sfx_line lines[2];
        char names[2][32];
        for (int is_last = 0; is_last < 2; is_last++) {
            const double *record = sfx_record(&profiles->history, is_last * (count - 1));
            snprintf(names[is_last], sizeof names[0], "t = %.5g", record[SFX_RECORD_TIME]);
            lines[is_last] = profile_line(solver, record, i, samples + is_last * most);
            lines[is_last].name = names[is_last];
            lines[is_last].guide = !is_last;
        }
        const struct sfx_quantity *quantity = &solver->profiles[i];
        add_chart(page, quantity, label_of(quantity->name, quantity->unit),
                  label_of("z", solver->length.name), lines, 2);
    }
    free(samples);
}
