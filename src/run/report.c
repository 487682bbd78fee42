#include "src/run/report.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/case/case.h"
#include "src/json/json.h"
#include "src/run/print.h"
#include "src/run/report_animation.h"
#include "src/run/report_charts.h"

static void add_lead(struct sfx_page *page, const struct sfx_run *run, const json_t *summary)
{
    const struct sfx_outcome *outcome = &run->outcome;
    char *text =
        sfx_format("The run %s at %s, after %s: %s.", sfx_json_text(summary, "status"),
                   sfx_moment_text(outcome->last, run->plan.solver->time).text,
                   sfx_seconds_text(outcome->wall_seconds).text, run->plan.solver->description);
    sfx_page_element(page, "p", text);
    free(text);
    if (run->plan.solver->strokes.count > 0)
        sfx_page_element(
            page, "p class=alert",
            "Obstacles were drawn during the run, so the case alone does not repeat it.");
    if (outcome->reason) {
        text = sfx_format("Cause: %s.", outcome->reason);
        sfx_page_element(page, "p class=alert", text);
        free(text);
    }
}

static int add_picture(struct sfx_page *page, const char *folder, const char *name)
{
    char *path = sfx_format("%s/%s", folder, name);
    int status = sfx_exists(path) ? sfx_page_picture(page, path, name) : SFX_OK;
    free(path);
    return status;
}

static int is_speed_map(const struct dirent *entry)
{
    return fnmatch("mean_speed_*m.png", entry->d_name, 0) == 0;
}

static int add_pictures(struct sfx_page *page, const struct sfx_run *run)
{
    char *maps = sfx_format("%s/maps", run->folder.path);
    struct dirent **entries = NULL;
    int count = run->plan.solver->site ? scandir(maps, &entries, is_speed_map, versionsort) : 0;
    int status = SFX_OK;
    for (int i = 0; i < count; i++) {
        status = status == SFX_OK ? add_picture(page, maps, entries[i]->d_name) : status;
        free(entries[i]);
    }
    for (int i = 0; i < run->folder.picture_count && status == SFX_OK; i++)
        status = add_picture(page, run->folder.path, run->folder.pictures[i]);
    free(entries);
    free(maps);
    return status;
}

static void add_figures(struct sfx_page *page, const struct sfx_diagnostics *diagnostics)
{
    struct sfx_table table = sfx_table_with_headings("quantity|value|unit");
    for (const struct sfx_diagnostic *item = diagnostics->items;
         item < diagnostics->items + diagnostics->count; item++) {
        struct sfx_words number;
        const char *value = sfx_diagnostic_text(item, &number);
        if (!value)
            continue;
        sfx_table_add(&table, "%s", item->name);
        sfx_table_add(&table, "%s", value);
        sfx_table_add(&table, "%s", item->unit ? item->unit : "");
    }
    sfx_page_section(page, "Figures", table);
    if (diagnostics->remark)
        sfx_page_element(page, "p class=alert", diagnostics->remark);
}

static void add_errors(struct sfx_page *page, json_t *errors)
{
    struct sfx_table table = sfx_table_with_headings("field|l2|largest");
    const char *name;
    json_t *norms;
    json_object_foreach(errors, name, norms)
    {
        sfx_table_add(&table, "%s", name);
        sfx_table_add(&table, "%.4g", sfx_json_number(norms, "l2"));
        sfx_table_add(&table, "%.4g", sfx_json_number(norms, "max"));
    }
    sfx_page_section(page, "Errors against the exact solution", table);
}

static int longer_first(const void *a, const void *b)
{
    double first = ((const struct sfx_sample *)a)->y, second = ((const struct sfx_sample *)b)->y;
    return (first < second) - (first > second);
}

static void add_codelets(struct sfx_page *page, json_t *codelets)
{
    struct sfx_sample *bars = sfx_alloc(2 * json_object_size(codelets), sizeof *bars);
    const char *name, *kind;
    json_t *kinds, *time;
    int count = 0;
    json_object_foreach(codelets, name, kinds)
    {
        json_object_foreach(kinds, kind, time)
        {
            bars[count++] = (struct sfx_sample){.y = sfx_json_number(time, "seconds"),
                                                .label = sfx_format("%s, %s", name, kind)};
        }
    }
    if (count > 0) {
        qsort(bars, count, sizeof *bars, longer_first);
        sfx_page_bars(page, "time in tasks, summed over the workers (s)", bars, count);
    }
    for (int i = 0; i < count; i++)
        free((char *)bars[i].label);
    free(bars);
}

static void add_times(struct sfx_page *page, const struct sfx_outcome *outcome, json_t *summary)
{
    const json_t *workers = json_object_get(summary, "workers");
    struct sfx_table table = sfx_table_with_headings(
        "stepping|the rest|updates a second|ranks|CPU workers|GPUs|tiles|scheduler|memory");
    sfx_table_add(&table, "%s", sfx_seconds_text(outcome->step_seconds).text);
    sfx_table_add(&table, "%s",
                  sfx_seconds_text(outcome->wall_seconds - outcome->step_seconds).text);
    sfx_table_add(&table, "%s",
                  sfx_count_text(sfx_json_number(summary, "updates_per_second")).text);
    sfx_table_add(&table, "%.0f", sfx_json_number(summary, "ranks"));
    sfx_table_add(&table, "%.0f", sfx_json_number(workers, "cpu"));
    sfx_table_add(&table, "%.0f", sfx_json_number(workers, "cuda"));
    sfx_table_add(&table, "%.0f", sfx_json_number(summary, "tiles"));
    sfx_table_add(&table, "%s", sfx_json_text(summary, "scheduler"));
    sfx_table_add(&table, "%s", sfx_bytes_text(sfx_json_number(summary, "peak_memory_bytes")).text);
    sfx_page_section(page, "Where the time went", table);
    add_codelets(page, json_object_get(summary, "codelets"));
}

static int write_page(const struct sfx_run *run, json_t *summary, const char *animation)
{
    struct sfx_page page;
    sfx_page_begin(&page, basename(run->options->operand));
    add_lead(&page, run, summary);
    /* Any pictures beside an unfinished run are of an earlier one. */
    bool has_pictures = run->outcome.status == SFX_OK && run->plan.output.pictures;
    int status = has_pictures ? add_pictures(&page, run) : SFX_OK;
    fputs(animation ? animation : "", page.stream);
    add_figures(&page, &run->outcome.diagnostics);
    add_errors(&page, run->outcome.errors);
    sfx_report_series(&page, &run->series);
    sfx_report_profiles(&page, &run->profiles);
    add_times(&page, &run->outcome, summary);
    char *texts[] = {sfx_case_format(run->plan.settings),
                     sfx_format("%s/report.html", run->folder.path), NULL};
    sfx_page_element(&page, "h2", "Case");
    sfx_page_element(&page, "pre", texts[0]);
    texts[2] = sfx_page_finish(&page);
    if (status == SFX_OK)
        status = sfx_write_text(texts[1], texts[2]);
    for (int i = 0; i < SFX_COUNT(texts); i++)
        free(texts[i]);
    return status;
}

int sfx_report_write(const struct sfx_run *run, json_t *summary)
{
    const struct sfx_output_options *output = &run->plan.output;
    char *animation = NULL;
    /* The summary is still to be written, and matters more. */
    if (run->outcome.status == SFX_OK && output->fields && output->pictures &&
        sfx_report_animation(run->plan.solver, run->folder.path, &animation) != SFX_OK)
        sfx_warn("the report has no animation: %s", sfx_error_message());
    int status = sfx_agree(sfx_rank() == 0 ? write_page(run, summary, animation) : SFX_OK);
    free(animation);
    return status;
}
