/* Whether runs gave the same answer. */
#include <math.h>

#include "src/study/parts.h"

/* A figure that should be zero is round-off of the others: this share of the largest. */
static const double round_off = 1e-7;

static bool on_one_kind_of_worker(const json_t *summary, const char *kind)
{
    return sfx_json_count(json_object_get(summary, "workers"), kind) ==
           sfx_json_count(json_object_get(summary, "workers"), "cpu") +
               sfx_json_count(json_object_get(summary, "workers"), "cuda");
}

static bool must_be_identical(const json_t *plan, const json_t *a, const json_t *b)
{
    if (json_is_true(json_object_get(plan, "bit_identical")))
        return true;
    bool same_kind = (on_one_kind_of_worker(a, "cpu") && on_one_kind_of_worker(b, "cpu")) ||
                     (on_one_kind_of_worker(a, "cuda") && on_one_kind_of_worker(b, "cuda"));
    return same_kind && sfx_json_agree(a, b, "ranks|workers|tiles|instruction_set");
}

/* The diagnostics and errors that describe the solution, not the way to it. */
static json_t *figures_of(const json_t *plan, const json_t *summary)
{
    json_t *figures = json_object();
    json_object_update(figures, json_object_get(summary, "diagnostics"));
    json_object_del(figures, sfx_json_text(plan, "iterations"));
    struct sfx_names incidental =
        sfx_names_split(json_string_value(json_object_get(plan, "incidental")));
    for (int i = 0; i < incidental.count; i++)
        json_object_del(figures, incidental.items[i]);
    sfx_names_free(&incidental);
    const char *field;
    json_t *norms;
    json_object_foreach(json_object_get(summary, "errors"), field, norms)
    {
        char name[128];
        snprintf(name, sizeof name, "the error of %s", field);
        sfx_json_set_number(figures, name, sfx_json_number(norms, "l2"));
    }
    return figures;
}

/* Why they differ, or NULL. */
static json_t *compare_figures(json_t *expected, const json_t *found, double tolerance)
{
    const char *name;
    json_t *value;
    double largest = 0;
    json_object_foreach(expected, name, value)
    {
        largest = fmax(largest, fabs(json_number_value(value)));
    }
    json_object_foreach(expected, name, value)
    {
        double a = json_number_value(value);
        double b = sfx_json_number(found, name);
        if (json_is_number(value) && !(fabs(a - b) <= tolerance * fabs(a) + round_off * largest))
            return json_sprintf("%s is %.7g, not %.7g", name, b, a);
    }
    return NULL;
}

static json_t *find_difference(const json_t *plan, const json_t *earlier, const json_t *summary)
{
    if (sfx_json_agree(earlier, summary, "state_hash"))
        return NULL;
    if (must_be_identical(plan, earlier, summary))
        return json_sprintf("state_hash is %s, not %s", sfx_json_text(summary, "state_hash"),
                            sfx_json_text(earlier, "state_hash"));
    json_t *expected = figures_of(plan, earlier);
    json_t *found = figures_of(plan, summary);
    json_t *reason = compare_figures(expected, found, sfx_json_number(plan, "tolerance"));
    json_decref(expected);
    json_decref(found);
    return reason;
}

void sfx_study_judge(const json_t *plan, const json_t *summaries, json_t *run)
{
    const json_t *summary = json_array_get(summaries, json_array_size(summaries) - 1);
    const json_t *first = NULL;
    const json_t *twin = NULL;
    SFX_EACH (other, summaries) {
        if (!sfx_json_agree(other, summary, "unknowns"))
            continue;
        if (!first)
            first = other;
        if (!twin && must_be_identical(plan, other, summary))
            twin = other;
    }
    json_t *reason = twin ? find_difference(plan, twin, summary) : NULL;
    if (!reason)
        reason = find_difference(plan, first, summary);
    const char *agreement = sfx_json_agree(first, summary, "state_hash") ? "identical" : "close";
    json_object_set_new(run, "answer", json_string(reason ? "differs" : agreement));
    if (reason)
        json_object_set_new(run, "reason", reason);
}
