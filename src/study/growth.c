/* A larger domain with the same cells, for weak scaling. The key tables say what grows. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/settings_store.h"
#include "src/case/values.h"
#include "src/study/parts.h"

enum {
    AXES = 2 /* z never grows: tiles of a grid do not cut it */
};

struct axis {
    char name;
    int copies;
    bool periodic;
    double origin;
};

static const struct sfx_setting *find_flagged(const struct sfx_settings *settings, unsigned flag,
                                              bool integers)
{
    for (int i = 0; i < settings->count; i++) {
        const struct sfx_key *key = settings->items[i].key;
        if ((key->flags & flag) && (!integers || key->type == SFX_KEY_INTEGER))
            return &settings->items[i];
    }
    return NULL;
}

/* A single value stands for every axis. */
static double along(const struct sfx_setting *setting, int axis)
{
    return setting->numbers[SFX_MIN(axis, setting->count - 1)];
}

/* Where the type has no default in the table, x and y are periodic. */
static bool is_periodic(const struct sfx_settings *settings, int axis)
{
    struct sfx_path path = sfx_boundary_path(settings, axis == 0 ? "xmin" : "ymin", "type");
    const struct sfx_setting *type = sfx_settings_find(settings, path.text);
    if (!type)
        return true;
    char *text = sfx_value_text(type, 0);
    bool periodic = strcmp(text, "periodic") == 0;
    free(text);
    return periodic;
}

/* Best is a periodic axis, whose copies are true copies; worst, one that the case leaves flat. */
static int preference(const struct sfx_setting *counts, const struct axis *axes, int axis)
{
    return 2 * (along(counts, axis) > 1) + axes[axis].periodic;
}

/* The largest prime factors go first, each to the axis with the fewest copies. */
static void deal_copies(const struct sfx_setting *counts, int growth, struct axis *axes)
{
    int lead = preference(counts, axes, 1) - preference(counts, axes, 0);
    while (growth > 1) {
        int prime = growth;
        for (int divisor = 2; divisor <= prime / divisor; divisor++)
            while (prime > divisor && prime % divisor == 0)
                prime /= divisor;
        axes[lead ? lead > 0 : axes[1].copies < axes[0].copies].copies *= prime;
        growth /= prime;
    }
}

static void add_override(json_t *overrides, const struct sfx_setting *setting, json_t *items)
{
    bool list = json_array_size(items) > 1;
    char *value = json_dumps(list ? items : json_array_get(items, 0), JSON_ENCODE_ANY);
    sfx_add_word(overrides, "%s=%s", setting->path.text, value);
    free(value);
    json_decref(items);
}

static void grow_list(const struct sfx_setting *setting, const struct axis *axes, int dimensions,
                      json_t *overrides)
{
    json_t *items = json_array();
    for (int i = 0; i < (setting->count == 1 ? dimensions : setting->count); i++) {
        double value = along(setting, i) * (i < AXES ? axes[i].copies : 1);
        bool whole = setting->key->type == SFX_KEY_INTEGER;
        json_array_append_new(items, whole ? json_integer((json_int_t)value) : json_real(value));
    }
    add_override(overrides, setting, items);
}

/* Appends what a word of a formula is within one copy, if it depends on this axis. */
static bool append_repeated(char **text, const char *word, int length, const struct axis *axis)
{
    if (!axis->periodic || axis->copies == 1 || tolower(word[length - 1]) != axis->name)
        return false;
    if (length == 2 && toupper(*word) == 'L')
        sfx_append(text, "(L%c/%d)", axis->name, axis->copies);
    else if (length == 1 && axis->origin == 0)
        sfx_append(text, "mod(%c, L%c/%d)", axis->name, axis->name, axis->copies);
    else if (length == 1)
        sfx_append(text, "(mod(%c - (%.17g), L%c/%d) + (%.17g))", axis->name, axis->origin,
                   axis->name, axis->copies, axis->origin);
    else
        return false;
    return true;
}

/* Names ignore letter case, unless a constant is spelt just so. */
static bool is_constant(const struct sfx_constants *constants, const char *word, int length)
{
    for (int i = 0; i < constants->count; i++)
        if (strncmp(constants->items[i].name, word, length) == 0 &&
            !constants->items[i].name[length])
            return true;
    return false;
}

static bool repeat_formula(const char *formula, const struct sfx_constants *constants,
                           const struct axis *axes, json_t *items)
{
    char *text = NULL;
    bool changed = false;
    for (int length; *formula; formula += length) {
        for (length = 0; isalnum((unsigned char)formula[length]) || formula[length] == '_';)
            length++;
        length = SFX_MAX(length, 1);
        if (!is_constant(constants, formula, length) &&
            (append_repeated(&text, formula, length, &axes[0]) ||
             append_repeated(&text, formula, length, &axes[1])))
            changed = true;
        else
            sfx_append(&text, "%.*s", length, formula);
    }
    json_array_append_new(items, json_string(text));
    free(text);
    return changed;
}

static void repeat_field(const struct sfx_setting *setting, const struct sfx_constants *constants,
                         const struct axis *axes, json_t *overrides)
{
    json_t *items = json_array();
    bool changed = false;
    for (int i = 0; i < setting->count; i++) {
        char *formula = sfx_value_text(setting, i);
        changed |= repeat_formula(formula, constants, axes, items);
        free(formula);
    }
    if (changed)
        add_override(overrides, setting, items);
    else
        json_decref(items);
}

int sfx_study_grow(const struct sfx_settings *settings, int growth, json_t *overrides)
{
    const struct sfx_setting *fixed = find_flagged(settings, SFX_KEY_FIXES_SIZE, false);
    const struct sfx_setting *counts = find_flagged(settings, SFX_KEY_GROWS, true);
    const struct sfx_setting *origin = find_flagged(settings, SFX_KEY_ORIGIN, false);
    if (fixed || !counts)
        return sfx_refuse(settings, fixed ? fixed->path.text : "mesh",
                          "weak scaling cannot grow this mesh; give a plain box by its cell "
                          "counts, or use study strong");
    if (growth == 1)
        return SFX_OK;
    struct axis axes[AXES];
    for (int i = 0; i < AXES; i++)
        axes[i] =
            (struct axis){"xy"[i], 1, is_periodic(settings, i), origin ? along(origin, i) : 0};
    deal_copies(counts, growth, axes);
    for (int i = 0; i < settings->count; i++) {
        const struct sfx_setting *setting = &settings->items[i];
        if (setting->key->flags & SFX_KEY_GROWS)
            grow_list(setting, axes, counts->count, overrides);
        else if (setting->formulas)
            repeat_field(setting, &settings->constants, axes, overrides);
    }
    return SFX_OK;
}
