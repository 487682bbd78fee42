/* Dotted paths, and how they meet the rows of a key table. The top level is the section "". */
#ifndef SFX_BASE_KEY_PATHS_H
#define SFX_BASE_KEY_PATHS_H

#include <stdbool.h>

#include "base/keys.h"
#include "base/settings.h"
#include "base/text.h"

struct sfx_path sfx_path_join(const char *section, const char *name);
struct sfx_path sfx_path_parent(const char *path);
/* The last component. */
const char *sfx_path_name(const char *path);
/* Whether `path` is `section` or lies below it. */
bool sfx_path_within(const char *path, const char *section);

/* Whether `entry` is "x", "y" or "z" among the boundaries, and so stands for both ends of an axis.
 */
bool sfx_entry_is_axis(const char *section, const char *entry);
/* Whether it is, and `name` is one of those ends. */
bool sfx_entry_has_end(const char *section, const char *entry, const char *name);

/* These two yield NULL if there is no such key. */
const struct sfx_key *sfx_key_find(const struct sfx_key *keys, const char *path);
const struct sfx_key *sfx_key_shorthand(const struct sfx_key *keys, const char *section);

/* The names directly under a section, in table order and with `*` as it stands. */
struct sfx_names sfx_key_children(const struct sfx_key *keys, const char *section);

bool sfx_key_has_entries(const struct sfx_key *key);
/* The section whose entries the key's `*` stands for. */
struct sfx_path sfx_key_section(const struct sfx_key *key);
/* The key's path with `entry` for its `*`, if it has one. */
struct sfx_path sfx_key_path(const struct sfx_key *key, const char *entry);

/* Whether either path names a key that excludes the other. */
bool sfx_keys_exclude(const struct sfx_key *keys, const char *a, const char *b);

#endif
