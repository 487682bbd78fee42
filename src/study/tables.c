/* The table of runs, for study.csv, and that of layouts, for the terminal and the page. */
#include <math.h>
#include <stdlib.h>

#include "src/study/parts.h"

static void add_value(struct sfx_table *table, const json_t *value)
{
    if (json_is_number(value))
        sfx_table_add(table, "%.15g", json_number_value(value));
    else
        sfx_table_add(table, "%s", json_is_string(value) ? json_string_value(value) : "");
}

struct sfx_table sfx_study_runs_table(const json_t *results)
{
    char *keys = NULL;
    sfx_append(&keys, "scheduler|device|ranks|workers|gpus|tiles|repeat|status|unknowns|steps|"
                      "step_seconds|wall_seconds|updates_per_second|idle_cpu|idle_cuda|iterations");
    SFX_EACH (key, json_object_get(results, "pinned"))
        sfx_append(&keys, "|%s", json_string_value(key));
    sfx_append(&keys, "|peak_memory_bytes|state_hash|answer|host|name|reason");
    struct sfx_names names = sfx_names_split(keys);
    free(keys);
    struct sfx_table table = {names.count};
    for (int i = 0; i < names.count; i++)
        sfx_table_add(&table, "%s", names.items[i]);
    SFX_EACH (run, json_object_get(results, "runs"))
        for (int i = 0; i < names.count; i++)
            add_value(&table, json_object_get(run, names.items[i]));
    sfx_names_free(&names);
    return table;
}

/* A column is shown where any row has its key. */
static const struct column {
    const char *key, *heading;
    double scale; /* 0 for the value as it is */
    int decimals;
    const char *suffix;
} columns[] = {
    {"scheduler", "scheduler"},
    {"device", "device"},
    {"ranks", "ranks"},
    {"workers", "workers"},
    {"gpus", "GPUs"},
    {"tiles", "tiles"},
    {"unknowns", "unknowns"},
    {"step_seconds", "median s", 1, 4, ""},
    {"spread", "spread", 100, 0, "%"},
    {"updates_per_second", "M updates/s", 1e-6, 2, ""},
    {"over_best", "over best", 1, 2, ""},
    {"speedup", "speed-up", 1, 2, ""},
    {"efficiency", "efficiency", 100, 0, "%"},
    {"iterations", "iterations", 1, 1, ""},
};

static bool any_has(const json_t *rows, const char *key)
{
    SFX_EACH (row, rows)
        if (json_object_get(row, key))
            return true;
    return false;
}

static void add_cell(struct sfx_table *table, const json_t *row, const struct column *column)
{
    double value = sfx_json_number(row, column->key);
    if (column->scale == 0 || isnan(value))
        add_value(table, json_object_get(row, column->key));
    else
        sfx_table_add(table, "%.*f%s", column->decimals, value * column->scale, column->suffix);
}

static void add_verdict(struct sfx_table *table, const json_t *row)
{
    const char *word =
        sfx_json_text(row, sfx_json_is(row, "status", "finished") ? "answer" : "status");
    const char *reason = sfx_json_text(row, "reason");
    sfx_table_add(table, "%s%s%s", word, *reason ? ": " : "", reason);
}

struct sfx_table sfx_study_points_table(const json_t *results)
{
    const json_t *rows = json_object_get(results, "layouts");
    const struct column *shown[SFX_COUNT(columns)];
    int count = 0;
    for (int i = 0; i < SFX_COUNT(columns); i++)
        if (any_has(rows, columns[i].key))
            shown[count++] = &columns[i];
    struct sfx_table table = {count + 1};
    for (int i = 0; i < count; i++)
        sfx_table_add(&table, "%s", shown[i]->heading);
    sfx_table_add(&table, "answer");
    SFX_EACH (row, rows) {
        for (int i = 0; i < count; i++)
            add_cell(&table, row, shown[i]);
        add_verdict(&table, row);
    }
    return table;
}
