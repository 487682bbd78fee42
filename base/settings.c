#include "base/settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/key_paths.h"
#include "base/memory.h"
#include "base/settings_store.h"

static const struct sfx_setting *require(const struct sfx_settings *settings, const char *path)
{
    const struct sfx_setting *setting = sfx_settings_find(settings, path);
    if (!setting)
        sfx_fatal("internal error: the key %s has no value", path);
    return setting;
}

static const struct sfx_setting *require_single(const struct sfx_settings *settings,
                                                const char *path, enum sfx_key_type type)
{
    const struct sfx_setting *setting = require(settings, path);
    if (setting->key->type != type || setting->key->length > 0)
        sfx_fatal("internal error: the key %s was read as the wrong type", path);
    return setting;
}

static const struct sfx_setting *require_list(const struct sfx_settings *settings, const char *path)
{
    const struct sfx_setting *setting = require(settings, path);
    if (setting->key->length == 0)
        sfx_fatal("internal error: the key %s is not a list", path);
    return setting;
}

bool sfx_has(const struct sfx_settings *settings, const char *path)
{
    return sfx_settings_find(settings, path) != NULL;
}

bool sfx_given(const struct sfx_settings *settings, const char *path)
{
    const struct sfx_setting *setting = sfx_settings_find(settings, path);
    return setting && setting->source == SFX_SOURCE_USER;
}

double sfx_number(const struct sfx_settings *settings, const char *path)
{
    return require_single(settings, path, SFX_KEY_NUMBER)->numbers[0];
}

int64_t sfx_integer(const struct sfx_settings *settings, const char *path)
{
    return (int64_t)require_single(settings, path, SFX_KEY_INTEGER)->numbers[0];
}

bool sfx_flag(const struct sfx_settings *settings, const char *path)
{
    return require_single(settings, path, SFX_KEY_FLAG)->numbers[0] != 0;
}

int sfx_choice(const struct sfx_settings *settings, const char *path)
{
    return (int)require_single(settings, path, SFX_KEY_CHOICE)->numbers[0];
}

const double *sfx_list(const struct sfx_settings *settings, const char *path)
{
    const struct sfx_setting *setting = require_list(settings, path);
    if (!setting->numbers)
        sfx_fatal("internal error: the key %s is not a list of numbers", path);
    return setting->numbers;
}

int sfx_list_length(const struct sfx_settings *settings, const char *path)
{
    return require_list(settings, path)->count;
}

const char *sfx_text(const struct sfx_settings *settings, const char *path)
{
    return require_single(settings, path, SFX_KEY_TEXT)->text;
}

const char *sfx_file(const struct sfx_settings *settings, const char *path)
{
    return require_single(settings, path, SFX_KEY_FILE)->file;
}

const struct sfx_formula *sfx_field(const struct sfx_settings *settings, const char *path)
{
    if (!sfx_has(settings, path))
        return NULL;
    return require_single(settings, path, SFX_KEY_FIELD)->formulas[0];
}

const struct sfx_formula *sfx_field_item(const struct sfx_settings *settings, const char *path,
                                         int item)
{
    const struct sfx_setting *setting = require_list(settings, path);
    if (!setting->formulas || item < 0 || item >= setting->count)
        sfx_fatal("internal error: the key %s has no formula %d", path, item);
    return setting->formulas[item];
}

struct sfx_names sfx_entries_of(const struct sfx_settings *settings, const char *section)
{
    struct sfx_names names = {0};
    size_t length = strlen(section);
    for (int i = 0; i < settings->place_count; i++) {
        const char *path = settings->places[i].path.text;
        if (sfx_path_within(path, section) && path[length] == '.')
            sfx_names_add(&names, path + length + 1, (int)strcspn(path + length + 1, "."));
    }
    return names;
}

static const char *governing_entry(const struct sfx_names *entries, const char *section,
                                   const char *name)
{
    const char *entry = "all";
    for (int i = 0; i < entries->count; i++) {
        if (sfx_same_name(entries->items[i], name))
            return entries->items[i];
        if (sfx_entry_has_end(section, entries->items[i], name))
            entry = entries->items[i];
    }
    return entry;
}

struct sfx_path sfx_entry_path(const struct sfx_settings *settings, const char *section,
                               const char *name, const char *key)
{
    struct sfx_names entries = sfx_entries_of(settings, section);
    struct sfx_path entry = sfx_path_join(section, governing_entry(&entries, section, name));
    sfx_names_free(&entries);
    return sfx_path_join(entry.text, key);
}

static struct sfx_formula *constant_field(const struct sfx_settings *settings, const char *path,
                                          double value)
{
    struct sfx_formula *formula = NULL;
    char *label = sfx_settings_label(settings, path);
    if (sfx_formula_parse(sfx_number_text(value).text, label, NULL, 0, &formula) != SFX_OK)
        sfx_fatal("internal error: %s", sfx_error_message());
    free(label);
    return formula;
}

void sfx_settings_derive(struct sfx_settings *settings, const char *path, double value)
{
    const struct sfx_key *key = sfx_key_find(settings->schema.keys, path);
    if (!key || key->length > 0 || key->type == SFX_KEY_FILE || key->type == SFX_KEY_TEXT)
        sfx_fatal("internal error: the key %s cannot take a derived number", path);
    if (sfx_given(settings, path))
        return;
    struct sfx_setting setting = {sfx_path_join("", path), key, .source = SFX_SOURCE_DERIVED};
    if (key->type == SFX_KEY_FIELD) {
        setting.formulas = sfx_alloc(1, sizeof(struct sfx_formula *));
        setting.formulas[setting.count++] = constant_field(settings, path, value);
    } else {
        setting.numbers = sfx_alloc(1, sizeof *setting.numbers);
        setting.numbers[setting.count++] = value;
    }
    sfx_settings_add(settings, &setting);
}

void sfx_settings_blame(const struct sfx_settings *settings, const char *path, const char *format,
                        ...)
{
    char complaint[SFX_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    char *label = sfx_settings_label(settings, path);
    sfx_error_set("%s: %s", label, complaint);
    free(label);
}
