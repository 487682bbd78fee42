/* study.html. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "src/page/chart.h"
#include "src/run/print.h"
#include "src/study/parts.h"

/* The scheduler, and whatever else tells the rows apart. The caller frees it. */
static char *label_row(const json_t *rows, const json_t *row)
{
    static const char *const keys[] = {"device", "ranks", "workers", "tiles"};
    char *label = sfx_format("%s", sfx_json_text(row, "scheduler"));
    for (int i = 0; i < SFX_COUNT(keys); i++) {
        bool varies = false;
        SFX_EACH (other, rows)
            varies |=
                json_object_get(other, "step_seconds") && !sfx_json_agree(row, other, keys[i]);
        if (varies && *sfx_json_text(row, keys[i]))
            sfx_append(&label, ", %s", sfx_json_text(row, keys[i]));
        else if (varies)
            sfx_append(&label, ", %s %d", keys[i], sfx_json_count(row, keys[i]));
    }
    return label;
}

static struct sfx_sample time_of(const json_t *row)
{
    return (struct sfx_sample){sfx_json_number(row, "resources"),
                               sfx_json_number(row, "step_seconds"),
                               sfx_json_number(row, "fastest"), sfx_json_number(row, "slowest")};
}

static void draw_ranking(struct sfx_page *page, const json_t *rows)
{
    struct sfx_sample *bars = sfx_alloc(json_array_size(rows), sizeof *bars);
    int count = 0;
    SFX_EACH (row, rows) {
        if (!json_object_get(row, "step_seconds"))
            continue;
        bars[count] = time_of(row);
        bars[count++].label = label_row(rows, row);
    }
    sfx_page_bars(page, "stepping time (s)", bars, count);
    for (int i = 0; i < count; i++)
        free((char *)bars[i].label);
    free(bars);
}

/* A figure that goes as the inverse of the time, and so has its spread. */
static struct sfx_sample rate_of(const json_t *row, const char *key, double scale)
{
    struct sfx_sample time = time_of(row);
    double value = scale * sfx_json_number(row, key);
    return (struct sfx_sample){time.x, value, value * time.y / time.high,
                               value * time.y / time.low};
}

static void draw_rate(struct sfx_page *page, const json_t *rows, const char *key, double scale,
                      struct sfx_axis_style y)
{
    int count = (int)json_array_size(rows);
    struct sfx_sample *measured = sfx_alloc(count, sizeof *measured);
    struct sfx_sample *ideal = sfx_alloc(count, sizeof *ideal);
    for (int i = 0; i < count; i++) {
        const json_t *row = json_array_get(rows, i);
        measured[i] = rate_of(row, key, scale);
        ideal[i] =
            (struct sfx_sample){measured[i].x, measured[i].y / sfx_json_number(row, "efficiency")};
    }
    struct sfx_line lines[] = {{"ideal", ideal, count, true}, {"measured", measured, count}};
    struct sfx_axis_style x = {"ranks × workers per rank", .doubling = true};
    sfx_page_lines(page, x, y, lines, SFX_COUNT(lines));
    free(measured);
    free(ideal);
}

static void draw_plots(struct sfx_page *page, const json_t *results)
{
    const json_t *rows = json_object_get(results, "layouts");
    if (!sfx_study_scales(results)) {
        draw_ranking(page, rows);
        return;
    }
    draw_rate(page, rows, "speedup", 1, (struct sfx_axis_style){"speed-up", .doubling = true});
    draw_rate(page, rows, "efficiency", 100,
              (struct sfx_axis_style){"efficiency (%)", .from_zero = true});
}

static struct sfx_table machine_table(const json_t *results)
{
    struct sfx_table table = sfx_table_with_headings("part|what ran");
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(results, "machine"), name, value)
    {
        sfx_table_add(&table, "%s", name);
        sfx_table_add(&table, "%s", json_is_string(value) ? json_string_value(value) : "");
    }
    return table;
}

static void add_lead(struct sfx_page *page, const json_t *results)
{
    int repeats = sfx_json_count(results, "repeats");
    char *method = sfx_format("Solver %s, %.0f steps a run. Medians of %d timed run%s after a "
                              "calibration; whiskers span the fastest and the slowest.",
                              sfx_json_text(results, "solver"), sfx_json_number(results, "steps"),
                              repeats, sfx_plural(repeats));
    sfx_page_element(page, "p", method);
    free(method);
    sfx_page_element(page, sfx_json_is(results, "answer", "differs") ? "p class=alert" : "p",
                     sfx_json_text(results, "verdict"));
    if (!sfx_json_is(results, "status", "finished"))
        sfx_page_element(page, "p class=alert", "This study is unfinished.");
}

char *sfx_study_page(const json_t *results)
{
    const char *scaling = sfx_json_is(results, "kind", "weak") ? "Weak scaling" : "Strong scaling";
    char *title = sfx_format("%s: %s", sfx_study_scales(results) ? scaling : "Schedulers",
                             basename(sfx_json_text(results, "case")));
    struct sfx_page page;
    sfx_page_begin(&page, title);
    free(title);
    add_lead(&page, results);
    if (!sfx_json_is(results, "answer", "none"))
        draw_plots(&page, results);
    sfx_page_section(&page, "Layouts", sfx_study_points_table(results));
    sfx_page_section(&page, "Machine", machine_table(results));
    sfx_page_element(&page, "h2", "Case");
    sfx_page_element(&page, "pre", sfx_json_text(results, "settings"));
    return sfx_page_finish(&page);
}
