#include "src/case/validate.h"

#include <stdlib.h>
#include <string.h>

#include "base/key_paths.h"
#include "base/memory.h"
#include "src/case/constants.h"
#include "src/case/spelling.h"
#include "src/case/values.h"

static int check_section(const struct sfx_entries *entries, const struct sfx_entry *entry,
                         const struct sfx_schema *schema)
{
    if (entry->value->kind == SFX_NODE_MAP || entry->value->kind == SFX_NODE_NULL)
        return SFX_OK;
    struct sfx_names names = sfx_section_names(schema, entry->place.path.text);
    char *keys = sfx_names_find(&names, "*") < 0 ? sfx_names_join(&names) : sfx_format("names");
    int status = sfx_entry_refuse(entries, &entry->place,
                                  "%s is not accepted; expected a map of %s, each as 'key: value'",
                                  sfx_node_description(entry->value).text, keys);
    free(keys);
    sfx_names_free(&names);
    return status;
}

static int check_structure(const struct sfx_entries *entries, struct sfx_settings *settings)
{
    for (int i = 0; i < entries->count; i++) {
        const struct sfx_entry *entry = &entries->items[i];
        const char *path = entry->place.path.text;
        SFX_TRY(sfx_check_spelling(entries, &entry->place, &settings->schema));
        if (!sfx_entry_is_constant(entry) && strcmp(path, "solver") != 0 &&
            !sfx_key_find(settings->schema.keys, path))
            SFX_TRY(check_section(entries, entry, &settings->schema));
        sfx_settings_add_place(settings, &entry->place);
    }
    return SFX_OK;
}

static int read_constant(const struct sfx_entries *entries, const struct sfx_entry *entry,
                         struct sfx_constants *constants)
{
    if (entry->value->kind != SFX_NODE_SCALAR)
        return sfx_entry_refuse(entries, &entry->place, "%s is not accepted; expected a number",
                                sfx_node_description(entry->value).text);
    const char *name = sfx_path_name(entry->place.path.text);
    char *label = sfx_place_label(entries->case_path, &entry->place);
    double value = 0;
    int status = sfx_constant_check_name(name, label);
    if (status == SFX_OK)
        status = sfx_formula_value(entry->value->text, label, constants, &value);
    if (status == SFX_OK)
        sfx_constants_add(constants, name, value);
    free(label);
    return status;
}

static bool is_number_from_override(const struct sfx_entry *entry)
{
    const char *text = entry->value->text;
    return entry->place.line == 0 && strchr("0123456789.+-", *text) &&
           strspn(text, "0123456789.+-eE") == strlen(text);
}

/* Plain numbers from --set come first, so that any other constant may use them. */
static int read_constants(const struct sfx_entries *entries, struct sfx_constants *constants)
{
    for (int i = 0; i < entries->count; i++)
        if (sfx_entry_is_constant(&entries->items[i]) &&
            is_number_from_override(&entries->items[i]))
            SFX_TRY(read_constant(entries, &entries->items[i], constants));
    for (int i = 0; i < entries->count; i++)
        if (sfx_entry_is_constant(&entries->items[i]) &&
            !is_number_from_override(&entries->items[i]))
            SFX_TRY(read_constant(entries, &entries->items[i], constants));
    return SFX_OK;
}

/* A key that the user gave and that cannot stand beside `path`, or NULL. */
static const char *given_rival(const struct sfx_settings *settings, const char *path)
{
    for (int i = 0; i < settings->count; i++) {
        const struct sfx_setting *setting = &settings->items[i];
        if (setting->source == SFX_SOURCE_USER &&
            sfx_keys_exclude(settings->schema.keys, path, setting->path.text))
            return setting->path.text;
    }
    return NULL;
}

static int read_values(const struct sfx_entries *entries, struct sfx_settings *settings)
{
    for (int i = 0; i < entries->count; i++) {
        const struct sfx_entry *entry = &entries->items[i];
        const struct sfx_key *key = sfx_key_find(settings->schema.keys, entry->place.path.text);
        if (!key)
            continue;
        const char *rival = given_rival(settings, entry->place.path.text);
        if (rival)
            return sfx_entry_refuse(entries, &entry->place,
                                    "cannot be given together with %s; keep one of them", rival);
        struct sfx_setting setting;
        SFX_TRY(sfx_value_read(settings, key, entry, &setting));
        sfx_settings_add(settings, &setting);
    }
    return SFX_OK;
}

static int refuse_missing(const struct sfx_settings *settings, const struct sfx_key *key,
                          const char *path)
{
    char *expected = sfx_key_expectation(key);
    for (const struct sfx_key *other = settings->schema.keys; other->path; other++)
        if (sfx_keys_exclude(settings->schema.keys, key->path, other->path))
            sfx_append(&expected, ", or %s instead", sfx_key_path(other, "NAME").text);
    int status = sfx_refuse(settings, path, "this key is missing; expected %s", expected);
    free(expected);
    return status;
}

static void switch_on(struct sfx_settings *settings, const struct sfx_key *key, const char *path)
{
    struct sfx_setting setting = {sfx_path_join("", path), key, SFX_SOURCE_USER, .count = 1};
    setting.numbers = sfx_alloc(1, sizeof *setting.numbers);
    setting.numbers[0] = 1;
    sfx_settings_add(settings, &setting);
}

static bool is_required(const struct sfx_settings *settings, const struct sfx_key *key,
                        const char *entry)
{
    if (!sfx_key_has_entries(key))
        return key->flags & SFX_KEY_REQUIRED;
    return sfx_section_given(settings, sfx_path_join(sfx_key_section(key).text, entry).text) &&
           ((key->flags & SFX_KEY_REQUIRED) || strcmp(key->path, "boundaries.*.type") == 0);
}

static int complete_key(struct sfx_settings *settings, const struct sfx_key *key, const char *entry)
{
    struct sfx_path path = sfx_key_path(key, entry);
    if (sfx_has(settings, path.text) || given_rival(settings, path.text))
        return SFX_OK;
    if (key->type == SFX_KEY_FLAG && (key->flags & SFX_KEY_SHORTHAND) &&
        sfx_section_given(settings, sfx_path_parent(path.text).text)) {
        switch_on(settings, key, path.text);
    } else if (is_required(settings, key, entry)) {
        return refuse_missing(settings, key, path.text);
    } else if (key->fallback) {
        struct sfx_setting setting;
        SFX_TRY(sfx_value_default(settings, key, path.text, &setting));
        sfx_settings_add(settings, &setting);
    }
    return SFX_OK;
}

static int complete_entries(struct sfx_settings *settings, const struct sfx_key *key)
{
    struct sfx_names entries = sfx_entries_of(settings, sfx_key_section(key).text);
    int status = SFX_OK;
    for (int i = 0; i < entries.count && status == SFX_OK; i++)
        status = complete_key(settings, key, entries.items[i]);
    sfx_names_free(&entries);
    return status;
}

static int complete(struct sfx_settings *settings)
{
    for (const struct sfx_key *key = settings->schema.keys; key->path; key++) {
        if (sfx_key_has_entries(key))
            SFX_TRY(complete_entries(settings, key));
        SFX_TRY(complete_key(settings, key, "all"));
    }
    return SFX_OK;
}

int sfx_case_validate(const struct sfx_entries *entries, struct sfx_settings *settings)
{
    SFX_TRY(check_structure(entries, settings));
    SFX_TRY(read_constants(entries, &settings->constants));
    SFX_TRY(read_values(entries, settings));
    return complete(settings);
}
