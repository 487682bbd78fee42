#include "base/settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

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
    return require_list(settings, path)->numbers;
}

int sfx_list_length(const struct sfx_settings *settings, const char *path)
{
    return require_list(settings, path)->count;
}

const char *sfx_file(const struct sfx_settings *settings, const char *path)
{
    return require_single(settings, path, SFX_KEY_FILE)->file;
}

const struct sfx_formula *sfx_field(const struct sfx_settings *settings, const char *path)
{
    return sfx_has(settings, path) ? require_single(settings, path, SFX_KEY_FIELD)->formula : NULL;
}

static const char *governing_entry(const struct sfx_names *entries, const char *side)
{
    int index = sfx_names_find(entries, side);
    char axis[] = {sfx_fold_letter(side[0]), '\0'};
    if (index < 0 && sfx_is_axis(axis) &&
        (sfx_same_name(side + 1, "min") || sfx_same_name(side + 1, "max")))
        index = sfx_names_find(entries, axis);
    return index < 0 ? "all" : entries->items[index];
}

struct sfx_path sfx_boundary_path(const struct sfx_settings *settings, const char *side,
                                  const char *key)
{
    const char *entry = governing_entry(&settings->boundaries, side);
    return sfx_path_join(sfx_path_join("boundaries", entry).text, key);
}

int sfx_boundary_count(const struct sfx_settings *settings)
{
    return settings->boundaries.count;
}

const char *sfx_boundary_name(const struct sfx_settings *settings, int index)
{
    return settings->boundaries.items[index];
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
    if (!key || key->length > 0 || key->type == SFX_KEY_FILE)
        sfx_fatal("internal error: the key %s cannot take a derived number", path);
    if (sfx_given(settings, path))
        return;
    struct sfx_setting setting = {sfx_path_join("", path), key, .source = SFX_SOURCE_DERIVED};
    if (key->type == SFX_KEY_FIELD) {
        setting.formula = constant_field(settings, path, value);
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
