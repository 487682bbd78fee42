#include "base/key_paths.h"

#include <stdio.h>
#include <string.h>

struct sfx_path sfx_path_join(const char *section, const char *name)
{
    struct sfx_path path;
    snprintf(path.text, sizeof path.text, "%s%s%s", section, *section ? "." : "", name);
    return path;
}

struct sfx_path sfx_path_parent(const char *path)
{
    const char *dot = strrchr(path, '.');
    struct sfx_path parent;
    snprintf(parent.text, sizeof parent.text, "%.*s", dot ? (int)(dot - path) : 0, path);
    return parent;
}

const char *sfx_path_name(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? dot + 1 : path;
}

bool sfx_path_within(const char *path, const char *section)
{
    size_t length = strlen(section);
    return length == 0 ||
           (strncmp(path, section, length) == 0 && (path[length] == '\0' || path[length] == '.'));
}

bool sfx_entry_is_axis(const char *section, const char *entry)
{
    return strcmp(section, "boundaries") == 0 && entry[0] >= 'x' && entry[0] <= 'z' && !entry[1];
}

bool sfx_entry_has_end(const char *section, const char *entry, const char *name)
{
    return sfx_entry_is_axis(section, entry) && sfx_fold_letter(name[0]) == entry[0] &&
           (sfx_same_name(name + 1, "min") || sfx_same_name(name + 1, "max"));
}

/* What is left of `pattern` below `path`: "" if they match in full, NULL if they part ways. */
static const char *pattern_below(const char *pattern, const char *path)
{
    if (!*path)
        return pattern;
    for (; *path; pattern++) {
        if (*pattern == '*')
            path += strcspn(path, ".");
        else if (sfx_fold_letter(*pattern) == sfx_fold_letter(*path))
            path++;
        else
            return NULL;
    }
    if (*pattern == '.')
        return pattern + 1;
    return *pattern ? NULL : pattern;
}

const struct sfx_key *sfx_key_find(const struct sfx_key *keys, const char *path)
{
    for (const struct sfx_key *key = keys; key->path; key++) {
        const char *rest = pattern_below(key->path, path);
        if (rest && !*rest)
            return key;
    }
    return NULL;
}

const struct sfx_key *sfx_key_shorthand(const struct sfx_key *keys, const char *section)
{
    for (const struct sfx_key *key = keys; key->path; key++) {
        const char *rest = pattern_below(key->path, section);
        if ((key->flags & SFX_KEY_SHORTHAND) && rest && *rest && !strchr(rest, '.'))
            return key;
    }
    return NULL;
}

struct sfx_names sfx_key_children(const struct sfx_key *keys, const char *section)
{
    struct sfx_names names = {0};
    for (const struct sfx_key *key = keys; key->path; key++) {
        const char *rest = pattern_below(key->path, section);
        if (rest && *rest)
            sfx_names_add(&names, rest, (int)strcspn(rest, "."));
    }
    return names;
}

bool sfx_key_has_entries(const struct sfx_key *key)
{
    return strchr(key->path, '*') != NULL;
}

struct sfx_path sfx_key_section(const struct sfx_key *key)
{
    struct sfx_path path = sfx_path_join("", key->path);
    path.text[strcspn(path.text, "*")] = '\0';
    return sfx_path_parent(path.text);
}

static struct sfx_path fill_pattern(const char *pattern, const char *name, int length)
{
    const char *star = strchr(pattern, '*');
    if (!star)
        return sfx_path_join("", pattern);
    struct sfx_path path;
    snprintf(path.text, sizeof path.text, "%.*s%.*s%s", (int)(star - pattern), pattern, length,
             name, star + 1);
    return path;
}

struct sfx_path sfx_key_path(const struct sfx_key *key, const char *entry)
{
    return fill_pattern(key->path, entry, (int)strlen(entry));
}

static bool excludes(const struct sfx_key *keys, const char *path, const char *other)
{
    const struct sfx_key *key = sfx_key_find(keys, path);
    if (!key || !key->excludes)
        return false;
    const char *entry = path + strcspn(key->path, "*");
    struct sfx_names partners = sfx_names_split(key->excludes);
    bool found = false;
    for (int i = 0; i < partners.count; i++) {
        struct sfx_path partner = fill_pattern(partners.items[i], entry, (int)strcspn(entry, "."));
        found |= sfx_path_within(other, partner.text);
    }
    sfx_names_free(&partners);
    return found;
}

bool sfx_keys_exclude(const struct sfx_key *keys, const char *a, const char *b)
{
    return excludes(keys, a, b) || excludes(keys, b, a);
}
