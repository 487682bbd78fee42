#include "base/settings_store.h"

#include <stdlib.h>
#include <string.h>

#include "base/key_paths.h"
#include "base/memory.h"

static size_t count_keys(const struct sfx_key *keys)
{
    size_t count = 0;
    while (keys && keys[count].path)
        count++;
    return count;
}

static struct sfx_key *merge_keys(const struct sfx_key *own, const struct sfx_key *common)
{
    size_t count = count_keys(own);
    struct sfx_key *keys = sfx_alloc(count + count_keys(common) + 1, sizeof *keys);
    for (size_t i = 0; i < count; i++)
        keys[i] = own[i];
    for (const struct sfx_key *key = common; key && key->path; key++)
        if (!sfx_key_find(keys, key->path))
            keys[count++] = *key;
    return keys;
}

struct sfx_settings *sfx_settings_create(const char *case_path, const struct sfx_schema *schema,
                                         const struct sfx_key *common_keys)
{
    struct sfx_settings *settings = sfx_alloc(1, sizeof *settings);
    settings->case_path = sfx_format("%s", case_path);
    settings->schema = *schema;
    settings->schema.keys = merge_keys(schema->keys, common_keys);
    return settings;
}

void sfx_setting_free(struct sfx_setting *setting)
{
    for (int i = 0; setting->formulas && i < setting->count; i++)
        sfx_formula_destroy(setting->formulas[i]);
    free(setting->formulas);
    free(setting->file);
    free(setting->text);
    free(setting->numbers);
}

void sfx_settings_destroy(struct sfx_settings *settings)
{
    if (!settings)
        return;
    for (int i = 0; i < settings->count; i++)
        sfx_setting_free(&settings->items[i]);
    sfx_constants_free(&settings->constants);
    free(settings->items);
    free(settings->places);
    free((void *)settings->schema.keys);
    free(settings->case_path);
    free(settings);
}

void sfx_settings_add(struct sfx_settings *settings, const struct sfx_setting *setting)
{
    for (int i = 0; i < settings->count; i++) {
        if (sfx_same_name(settings->items[i].path.text, setting->path.text)) {
            sfx_setting_free(&settings->items[i]);
            settings->items[i] = *setting;
            return;
        }
    }
    settings->items =
        sfx_resize(settings->items, (size_t)settings->count + 1, sizeof *settings->items);
    settings->items[settings->count++] = *setting;
}

void sfx_settings_add_place(struct sfx_settings *settings, const struct sfx_place *place)
{
    settings->places =
        sfx_resize(settings->places, (size_t)settings->place_count + 1, sizeof *settings->places);
    settings->places[settings->place_count++] = *place;
}

const struct sfx_setting *sfx_settings_find(const struct sfx_settings *settings, const char *path)
{
    for (int i = 0; i < settings->count; i++)
        if (sfx_same_name(settings->items[i].path.text, path))
            return &settings->items[i];
    return NULL;
}

static const struct sfx_place *first_place_within(const struct sfx_settings *settings,
                                                  const char *section)
{
    for (int i = 0; i < settings->place_count; i++)
        if (sfx_path_within(settings->places[i].path.text, section))
            return &settings->places[i];
    return NULL;
}

bool sfx_section_given(const struct sfx_settings *settings, const char *section)
{
    return first_place_within(settings, section) != NULL;
}

const char *sfx_schema_entries(const struct sfx_schema *schema, const char *section)
{
    return strcmp(section, "boundaries") == 0 ? schema->boundaries : NULL;
}

static void add_subject(struct sfx_names *subjects, const char *name, const char *end)
{
    char *subject = sfx_format("%s%s", name, end);
    sfx_names_add(subjects, subject, (int)strlen(subject));
    free(subject);
}

struct sfx_names sfx_section_subjects(const struct sfx_settings *settings, const char *section)
{
    const char *listed = sfx_schema_entries(&settings->schema, section);
    struct sfx_names names = listed ? sfx_names_split(listed) : sfx_entries_of(settings, section);
    struct sfx_names subjects = {0};
    for (int i = 0; i < names.count; i++) {
        if (sfx_entry_is_axis(section, names.items[i])) {
            add_subject(&subjects, names.items[i], "min");
            add_subject(&subjects, names.items[i], "max");
        } else if (strcmp(names.items[i], "all") != 0) {
            add_subject(&subjects, names.items[i], "");
        }
    }
    if (!listed)
        add_subject(&subjects, "all", "");
    sfx_names_free(&names);
    return subjects;
}

char *sfx_place_label(const char *case_path, const struct sfx_place *place)
{
    if (place->line == 0)
        return sfx_format("--set %s", place->path.text);
    return sfx_format("%s:%d: %s", case_path, place->line, place->path.text);
}

char *sfx_settings_label(const struct sfx_settings *settings, const char *path)
{
    struct sfx_place place = {.path = sfx_path_join("", path)};
    for (struct sfx_path section = place.path; *section.text;
         section = sfx_path_parent(section.text)) {
        const struct sfx_place *written = first_place_within(settings, section.text);
        if (written && (written->line > 0 || sfx_same_name(section.text, path))) {
            place.line = written->line;
            return sfx_place_label(settings->case_path, &place);
        }
    }
    return sfx_format("%s: %s", settings->case_path, path);
}
