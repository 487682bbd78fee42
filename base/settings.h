/* A validated case: each key's value and where it came from, with the defaults filled in.
 *
 * Paths are those of the key tables, with an entry's name for `*`. Asking for the value of a key
 * that has none, or as the wrong type, is a programming error and fatal. */
#ifndef SFX_BASE_SETTINGS_H
#define SFX_BASE_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/formula.h"
#include "base/keys.h"
#include "base/text.h"

struct sfx_settings;

void sfx_settings_destroy(struct sfx_settings *settings);

/* Whether the key has a value, the user's or a default. */
bool sfx_has(const struct sfx_settings *settings, const char *path);
/* Whether the user gave the key. */
bool sfx_given(const struct sfx_settings *settings, const char *path);

double sfx_number(const struct sfx_settings *settings, const char *path);
int64_t sfx_integer(const struct sfx_settings *settings, const char *path);
bool sfx_flag(const struct sfx_settings *settings, const char *path);
int sfx_choice(const struct sfx_settings *settings, const char *path);
/* The items of a list of numbers or integers. */
const double *sfx_list(const struct sfx_settings *settings, const char *path);
int sfx_list_length(const struct sfx_settings *settings, const char *path);
const char *sfx_text(const struct sfx_settings *settings, const char *path);
/* An absolute path. */
const char *sfx_file(const struct sfx_settings *settings, const char *path);
/* NULL where the key has no value. */
const struct sfx_formula *sfx_field(const struct sfx_settings *settings, const char *path);
/* One of a list of formulas. */
const struct sfx_formula *sfx_field_item(const struct sfx_settings *settings, const char *path,
                                         int item);

struct sfx_path {
    char text[128];
};

/* The names that the user wrote directly under a section, in lower case with `_` for `-`. The
 * caller frees them. */
struct sfx_names sfx_entries_of(const struct sfx_settings *settings, const char *section);

/* The path of `key` under whichever entry of `section` governs `name`: its own, else for a boundary
 * its axis ("x" for "xmin"), else "all". The defaults of the `*` keys stand under "all" where the
 * user did not give it. */
struct sfx_path sfx_entry_path(const struct sfx_settings *settings, const char *section,
                               const char *name, const char *key);

static inline struct sfx_path sfx_boundary_path(const struct sfx_settings *settings,
                                                const char *side, const char *key)
{
    return sfx_entry_path(settings, "boundaries", side, key);
}

/* Records a default that depends on other keys, so that the saved case shows it. */
void sfx_settings_derive(struct sfx_settings *settings, const char *path, double value);

/* Sets the message "FILE:LINE: PATH: ..." for a value that a solver cannot accept, and yields
 * SFX_BAD_INPUT. The key need not have a value. */
#define sfx_refuse(settings, path, ...)                                                            \
    (sfx_settings_blame(settings, path, __VA_ARGS__), SFX_BAD_INPUT)

void sfx_settings_blame(const struct sfx_settings *settings, const char *path, const char *format,
                        ...) SFX_PRINTF(3, 4);

#endif
