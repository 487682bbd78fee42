/* A case as a flat list of what the user wrote: one entry for each key and each section. */
#ifndef SFX_CASE_ENTRIES_H
#define SFX_CASE_ENTRIES_H

#include "base/settings_store.h"
#include "src/case/document.h"

struct sfx_entry {
    struct sfx_place place; /* the path is folded, except for the name of a constant */
    const struct sfx_node *value;
};

struct sfx_entries {
    const char *case_path;
    struct sfx_entry *items;
    int count;
};

/* Adds the entries of a case file. */
int sfx_entries_add_file(struct sfx_entries *entries, const struct sfx_node *root);
/* Adds the entries of one --set, the first of which is `key` itself. */
int sfx_entries_add_override(struct sfx_entries *entries, const char *key,
                             const struct sfx_node *value);

/* Turns `xmin: wall` into `xmin: {type: wall}`, and then refuses repeated keys. */
int sfx_entries_expand(struct sfx_entries *entries, const struct sfx_key *keys);

void sfx_entries_insert(struct sfx_entries *entries, int index, struct sfx_entry entry);
void sfx_entries_remove(struct sfx_entries *entries, int index);
/* The index of the first entry with this path, or -1. */
int sfx_entries_find(const struct sfx_entries *entries, const char *path);

/* Sets the message "FILE:LINE: PATH: ..." and yields SFX_BAD_INPUT. */
#define sfx_entry_refuse(entries, place, ...)                                                      \
    (sfx_error_set(__VA_ARGS__), sfx_entry_blame(entries, place), SFX_BAD_INPUT)

void sfx_entry_blame(const struct sfx_entries *entries, const struct sfx_place *place);

/* "'text'", "a list of 3", "a map" or "an empty value", for a message. */
struct sfx_path sfx_node_description(const struct sfx_node *node);

#endif
