/* An identity is {"solver": NAME, "given": {PATH: TEXT}, "defaults": {PATH: TEXT}}. A key that only
 * one of two identities has is a difference only if the user gave it, so that a release may add or
 * retire a key without losing checkpoints. */
#include "src/case/case.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/key_paths.h"
#include "base/memory.h"
#include "src/case/values.h"

static char *identify_item(const struct sfx_setting *setting, int item)
{
    if (setting->file)
        return sfx_format("a file");
    if (setting->formulas)
        return sfx_formula_identity(setting->formulas[item]);
    return sfx_value_text(setting, item);
}

static char *identify_value(const struct sfx_setting *setting)
{
    if (setting->key->length == 0 || setting->count == 1)
        return identify_item(setting, 0);
    char *text = sfx_format("[");
    for (int i = 0; i < setting->count; i++) {
        char *item = identify_item(setting, i);
        sfx_append(&text, "%s%s", item, i + 1 < setting->count ? ", " : "]");
        free(item);
    }
    return text;
}

/* A saved case spells out its defaults. An entry matters even so: it overrides `all`. */
static bool repeats_default(const struct sfx_settings *settings, const struct sfx_setting *setting,
                            const char *text)
{
    const struct sfx_key *key = setting->key;
    struct sfx_setting fallback;
    if (!key->fallback || sfx_key_has_entries(key) ||
        sfx_value_default(settings, key, key->path, &fallback) != SFX_OK)
        return false;
    char *fallback_text = identify_value(&fallback);
    bool same = strcmp(text, fallback_text) == 0;
    free(fallback_text);
    sfx_setting_free(&fallback);
    return same;
}

/* Records under `name` the value that stands at `path`, if there is one. */
static void record(json_t *identity, const struct sfx_settings *settings, const char *name,
                   const char *path)
{
    const struct sfx_setting *setting = sfx_settings_find(settings, path);
    if (!setting)
        return;
    char *text = identify_value(setting);
    bool given = setting->source == SFX_SOURCE_USER && !repeats_default(settings, setting, text);
    json_object_set_new(json_object_get(identity, given ? "given" : "defaults"), name,
                        json_string(text));
    free(text);
}

/* Boundaries and regions are recorded one by one, however the case groups them. */
static void record_entries(json_t *identity, const struct sfx_settings *settings,
                           const struct sfx_key *key)
{
    struct sfx_path section = sfx_key_section(key);
    const char *below = strstr(key->path, "*.") + strlen("*.");
    struct sfx_names subjects = sfx_section_subjects(settings, section.text);
    for (int i = 0; i < subjects.count; i++)
        record(identity, settings, sfx_key_path(key, subjects.items[i]).text,
               sfx_entry_path(settings, section.text, subjects.items[i], below).text);
    sfx_names_free(&subjects);
}

static json_t *identify(const struct sfx_settings *settings)
{
    json_t *identity =
        json_pack("{s:s, s:{}, s:{}}", "solver", settings->schema.solver, "given", "defaults");
    for (const struct sfx_key *key = settings->schema.keys; key->path; key++) {
        if (key->flags & SFX_KEY_RESTART_FREE)
            continue;
        if (sfx_key_has_entries(key))
            record_entries(identity, settings, key);
        else
            record(identity, settings, key->path, key->path);
    }
    return identity;
}

char *sfx_case_identity(const struct sfx_settings *settings)
{
    json_t *identity = identify(settings);
    char *text = json_dumps(identity, JSON_COMPACT | JSON_SORT_KEYS);
    json_decref(identity);
    if (!text)
        sfx_fatal("out of memory");
    return text;
}

static const char *value_in(const json_t *identity, const char *group, const char *path)
{
    return json_string_value(json_object_get(json_object_get(identity, group), path));
}

static const char *value_of(const json_t *identity, const char *path)
{
    const char *given = value_in(identity, "given", path);
    return given ? given : value_in(identity, "defaults", path);
}

static bool differs(const json_t *present, const json_t *stored, const char *path)
{
    const char *now = value_of(present, path);
    const char *then = value_of(stored, path);
    if (now && then)
        return strcmp(now, then) != 0;
    return value_in(present, "given", path) || value_in(stored, "given", path);
}

static const char *first_difference(const json_t *present, const json_t *stored, json_t *values)
{
    for (void *item = json_object_iter(values); item; item = json_object_iter_next(values, item))
        if (differs(present, stored, json_object_iter_key(item)))
            return json_object_iter_key(item);
    return NULL;
}

static int refuse(const struct sfx_settings *settings, const char *path, const char *now,
                  const char *then)
{
    char *label = sfx_settings_label(settings, path);
    sfx_error_set("%s is %.800s, but the checkpoint was written %s %.800s; restore it, or start a "
                  "new run",
                  label, now ? now : "not given", then ? "with" : "without", then ? then : "it");
    free(label);
    return SFX_BAD_INPUT;
}

static int compare(const struct sfx_settings *settings, const json_t *present, const json_t *stored)
{
    const char *solver = json_string_value(json_object_get(stored, "solver"));
    json_t *groups[] = {json_object_get(present, "given"), json_object_get(stored, "given"),
                        json_object_get(present, "defaults")};
    if (!solver || !json_is_object(groups[1]))
        return sfx_fail(SFX_BAD_INPUT,
                        "the checkpoint's record of its case is damaged; start a new run");
    if (strcmp(solver, settings->schema.solver) != 0)
        return refuse(settings, "solver", settings->schema.solver, solver);
    for (int i = 0; i < SFX_COUNT(groups); i++) {
        const char *path = first_difference(present, stored, groups[i]);
        if (path)
            return refuse(settings, path, value_of(present, path), value_of(stored, path));
    }
    return SFX_OK;
}

int sfx_case_match(const struct sfx_settings *settings, const char *identity)
{
    json_t *stored = json_loads(identity, 0, NULL);
    json_t *present = identify(settings);
    int status = compare(settings, present, stored);
    json_decref(present);
    json_decref(stored);
    return status;
}
