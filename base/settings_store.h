/* The inside of struct sfx_settings, for the code that reads and writes cases. */
#ifndef SFX_BASE_SETTINGS_STORE_H
#define SFX_BASE_SETTINGS_STORE_H

#include "base/settings.h"
#include "base/text.h"

/* In rising order of authority. */
enum sfx_source {
    SFX_SOURCE_DERIVED,
    SFX_SOURCE_DEFAULT,
    SFX_SOURCE_USER,
};

struct sfx_setting {
    struct sfx_path path;
    const struct sfx_key *key;
    enum sfx_source source;
    double *numbers; /* also holds a flag or the index of a choice */
    struct sfx_formula **formulas;
    int count; /* of either */
    char *file, *text;
};

/* Where the user wrote a key or a section. */
struct sfx_place {
    struct sfx_path path;
    int line; /* 0 for --set */
};

struct sfx_settings {
    char *case_path;
    struct sfx_schema schema; /* its keys are the settings' own, and include the common ones */
    struct sfx_constants constants;
    struct sfx_setting *items;
    int count;
    struct sfx_place *places;
    int place_count;
};

/* Settings with no values yet. The strings of the key tables must outlive them. */
struct sfx_settings *sfx_settings_create(const char *case_path, const struct sfx_schema *schema,
                                         const struct sfx_key *common_keys);

/* Takes over what the setting owns, in place of any earlier value of its key. */
void sfx_settings_add(struct sfx_settings *settings, const struct sfx_setting *setting);
void sfx_settings_add_place(struct sfx_settings *settings, const struct sfx_place *place);
void sfx_setting_free(struct sfx_setting *setting);

/* NULL if the key has no value. */
const struct sfx_setting *sfx_settings_find(const struct sfx_settings *settings, const char *path);

/* Whether the user wrote the section, or anything in it. */
bool sfx_section_given(const struct sfx_settings *settings, const char *section);

/* The entries that the solver accepts in a section, as "a|b|c"; NULL for any. */
const char *sfx_schema_entries(const struct sfx_schema *schema, const char *section);

/* Every boundary or region that a section can tell apart, with an axis as its two ends. Where the
 * solver takes any name, these are the ones given and "all". */
struct sfx_names sfx_section_subjects(const struct sfx_settings *settings, const char *section);

/* "FILE:LINE: PATH" or "--set PATH". The caller frees these two. */
char *sfx_place_label(const char *case_path, const struct sfx_place *place);
/* The label of a key's place, or with the line of the nearest section that the file has. */
char *sfx_settings_label(const struct sfx_settings *settings, const char *path);

#endif
