#include "src/case/entries.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/key_paths.h"
#include "base/memory.h"

/* Leaves room in struct sfx_path for a key under any boundary that the user names. */
enum {
    LONGEST_PATH = 96
};

struct walk {
    struct sfx_entries *entries;
    bool in_file;
    int visits; /* of keys and merges, with aliases expanded */
};

void sfx_entry_blame(const struct sfx_entries *entries, const struct sfx_place *place)
{
    if (!*place->path.text) {
        sfx_error_set("%s:%d: %s", entries->case_path, place->line, sfx_error_message());
        return;
    }
    char *label = sfx_place_label(entries->case_path, place);
    sfx_error_set("%s: %s", label, sfx_error_message());
    free(label);
}

struct sfx_path sfx_node_description(const struct sfx_node *node)
{
    struct sfx_path description = {"an empty value"};
    if (node->kind == SFX_NODE_MAP)
        snprintf(description.text, sizeof description.text, "a map");
    else if (node->kind == SFX_NODE_LIST)
        snprintf(description.text, sizeof description.text, "a list of %d", node->count);
    else if (*node->text)
        snprintf(description.text, sizeof description.text, "'%s'", sfx_excerpt(node->text).text);
    return description;
}

void sfx_entries_insert(struct sfx_entries *entries, int index, struct sfx_entry entry)
{
    entries->items = sfx_resize(entries->items, (size_t)entries->count + 1, sizeof entry);
    memmove(&entries->items[index + 1], &entries->items[index],
            (size_t)(entries->count++ - index) * sizeof entry);
    entries->items[index] = entry;
}

void sfx_entries_remove(struct sfx_entries *entries, int index)
{
    memmove(&entries->items[index], &entries->items[index + 1],
            (size_t)(--entries->count - index) * sizeof *entries->items);
}

int sfx_entries_find(const struct sfx_entries *entries, const char *path)
{
    for (int i = 0; i < entries->count; i++)
        if (strcmp(entries->items[i].place.path.text, path) == 0)
            return i;
    return -1;
}

static struct sfx_path folded_path(const char *section, const char *name)
{
    static const char constants[] = "constants.";
    struct sfx_path path = sfx_path_join(section, name);
    for (size_t i = 0; path.text[i]; i++) {
        if (i == strlen(constants) && strncmp(path.text, constants, i) == 0)
            break;
        path.text[i] = sfx_fold_letter(path.text[i]);
    }
    return path;
}

/* Between brackets or braces, YAML ends a value at any comma. */
static int check_not_split(const struct walk *walk, const struct sfx_place *place,
                           const struct sfx_node *parent, int index)
{
    if (!parent->inlined || index + 1 == parent->count)
        return SFX_OK;
    const struct sfx_node *node = parent->children[index];
    const struct sfx_node *next = parent->children[index + 1];
    if (node->bare && node->unclosed)
        return sfx_entry_refuse(walk->entries, place,
                                "'%s' ends at a comma with a parenthesis open; a formula with "
                                "commas needs quotes here, as in \"max(0, z)\"",
                                sfx_excerpt(node->text).text);
    if (parent->kind == SFX_NODE_MAP && node->bare && isdigit((unsigned char)*next->text) &&
        parent->children[index + 2]->kind == SFX_NODE_NULL)
        return sfx_entry_refuse(walk->entries, place,
                                "'%s,%s' is split at its comma; write decimals with a point, as "
                                "in 0.5",
                                sfx_excerpt(node->text).text, sfx_excerpt(next->text).text);
    return SFX_OK;
}

static int check_name(const struct walk *walk, const struct sfx_place *section, const char *name)
{
    size_t length = strlen(name);
    if (strchr(name, '?'))
        return sfx_entry_refuse(walk->entries, section,
                                "'%s' reads as a key; a formula with ? and : needs quotes, as in "
                                "\"x < 1 ? 0 : 1\"",
                                sfx_excerpt(name).text);
    if (length == 0 || name[0] == '.' || name[length - 1] == '.' || strstr(name, ".."))
        return sfx_entry_refuse(walk->entries, section,
                                "a key lacks a name; expected a name such as time.end");
    if (strlen(section->path.text) + 1 + length > LONGEST_PATH)
        return sfx_entry_refuse(walk->entries, section,
                                "the key '%s' is too long; the limit is %d characters with its "
                                "sections",
                                sfx_excerpt(name).text, LONGEST_PATH);
    return SFX_OK;
}

static int check_limits(struct walk *walk, const struct sfx_place *place, int depth)
{
    if (++walk->visits > SFX_CASE_MAX_ENTRIES)
        return sfx_entry_refuse(walk->entries, place, "there are too many entries; the limit is %d",
                                SFX_CASE_MAX_ENTRIES);
    if (depth >= SFX_CASE_MAX_DEPTH)
        return sfx_entry_refuse(walk->entries, place,
                                "entries nest too deeply; the limit is %d levels",
                                SFX_CASE_MAX_DEPTH);
    return SFX_OK;
}

static int add_map(struct walk *walk, const struct sfx_place *section, const struct sfx_node *map,
                   int depth, bool merged);

static int add_entry(struct walk *walk, const struct sfx_place *place, const struct sfx_node *value,
                     int depth)
{
    sfx_entries_insert(walk->entries, walk->entries->count, (struct sfx_entry){*place, value});
    if (value->kind == SFX_NODE_MAP)
        return add_map(walk, place, value, depth + 1, false);
    for (int i = 0; i < value->count; i++)
        SFX_TRY(check_not_split(walk, place, value, i));
    return SFX_OK;
}

static bool is_merge_key(const struct sfx_node *key)
{
    return key->bare && strcmp(key->text, "<<") == 0;
}

static int add_pair(struct walk *walk, const struct sfx_place *section, const struct sfx_node *map,
                    int index, int depth, bool merged)
{
    const struct sfx_node *key = map->children[index];
    struct sfx_place place = {section->path, walk->in_file ? key->line : 0};
    SFX_TRY(check_limits(walk, &place, depth));
    if (is_merge_key(key))
        return SFX_OK;
    SFX_TRY(check_name(walk, &place, key->text));
    place.path = folded_path(section->path.text, key->text);
    if (merged && sfx_entries_find(walk->entries, place.path.text) >= 0)
        return SFX_OK;
    SFX_TRY(check_not_split(walk, &place, map, index + 1));
    return add_entry(walk, &place, map->children[index + 1], depth);
}

/* The keys of a map that is merged by `<<` yield to those that are already there. */
static int add_map(struct walk *walk, const struct sfx_place *section, const struct sfx_node *map,
                   int depth, bool merged)
{
    if (map->kind != SFX_NODE_MAP)
        return sfx_entry_refuse(walk->entries, section,
                                "%s is not accepted; expected a map of 'key: value' lines",
                                sfx_node_description(map).text);
    for (int i = 0; i < map->count; i += 2)
        SFX_TRY(add_pair(walk, section, map, i, depth, merged));
    for (int i = 0; i < map->count; i += 2)
        if (is_merge_key(map->children[i]))
            SFX_TRY(add_map(walk, section, map->children[i + 1], depth + 1, true));
    return SFX_OK;
}

int sfx_entries_add_file(struct sfx_entries *entries, const struct sfx_node *root)
{
    if (root->kind == SFX_NODE_NULL)
        return sfx_fail(SFX_BAD_INPUT,
                        "%s: the case file is empty; 'starflux examples' lists cases to start from",
                        entries->case_path);
    struct walk walk = {entries, .in_file = true};
    return add_map(&walk, &(struct sfx_place){.line = root->line}, root, 0, false);
}

int sfx_entries_add_override(struct sfx_entries *entries, const char *key,
                             const struct sfx_node *value)
{
    struct walk walk = {entries, .in_file = false};
    struct sfx_place place = {.path = folded_path("", key)};
    SFX_TRY(check_name(&walk, &(struct sfx_place){.path = {"KEY"}}, key));
    return add_entry(&walk, &place, value, 0);
}

static int check_repeats(const struct sfx_entries *entries)
{
    for (int i = 0; i < entries->count; i++) {
        const struct sfx_place *place = &entries->items[i].place;
        int first = sfx_entries_find(entries, place->path.text);
        if (first < i && place->line == 0)
            return sfx_entry_refuse(entries, place, "the key is repeated; give it once");
        if (first < i)
            return sfx_entry_refuse(entries, place,
                                    "the key is repeated, on line %d and line %d; give it once",
                                    entries->items[first].place.line, place->line);
    }
    return SFX_OK;
}

int sfx_entries_expand(struct sfx_entries *entries, const struct sfx_key *keys)
{
    static const struct sfx_node section = {.kind = SFX_NODE_MAP, .text = ""};
    for (int i = 0; i < entries->count; i++) {
        struct sfx_entry entry = entries->items[i];
        const struct sfx_key *key = sfx_key_shorthand(keys, entry.place.path.text);
        if (!key || entry.value->kind == SFX_NODE_MAP || entry.value->kind == SFX_NODE_NULL)
            continue;
        entries->items[i].value = &section;
        entry.place.path = folded_path(entry.place.path.text, sfx_path_name(key->path));
        sfx_entries_insert(entries, ++i, entry);
    }
    return check_repeats(entries);
}
