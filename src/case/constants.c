#include "src/case/constants.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/key_paths.h"

bool sfx_entry_is_constant(const struct sfx_entry *entry)
{
    return strcmp(sfx_path_parent(entry->place.path.text).text, "constants") == 0;
}

struct sfx_names sfx_constant_names(const struct sfx_entries *entries)
{
    struct sfx_names names = {0};
    for (int i = 0; i < entries->count; i++) {
        const char *name = sfx_path_name(entries->items[i].place.path.text);
        if (sfx_entry_is_constant(&entries->items[i]))
            sfx_names_add(&names, name, (int)strlen(name));
    }
    return names;
}

static bool continues_name(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static bool mentions(const char *text, const char *name, bool in_any_case)
{
    size_t length = strlen(name);
    for (const char *at = text; *at; at++) {
        if ((in_any_case ? strncasecmp : strncmp)(at, name, length) == 0 &&
            (at == text || !continues_name(at[-1])) && !continues_name(at[length]))
            return true;
    }
    return false;
}

/* A formula may spell a name in another letter case, unless that is a constant of its own. */
static bool is_used(const struct sfx_entries *entries, const char *name, bool has_namesake)
{
    for (int i = 0; i < entries->count; i++) {
        const struct sfx_node *value = entries->items[i].value;
        if (mentions(value->text, name, !has_namesake))
            return true;
        for (int item = 0; value->kind == SFX_NODE_LIST && item < value->count; item++) {
            if (mentions(value->children[item]->text, name, !has_namesake))
                return true;
        }
    }
    return false;
}

static bool has_spelling(const struct sfx_names *names, const char *name)
{
    for (int i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0)
            return true;
    }
    return false;
}

int sfx_check_added_constants(const struct sfx_entries *entries, const struct sfx_names *in_file)
{
    for (int i = 0; i < entries->count; i++) {
        const struct sfx_entry *entry = &entries->items[i];
        const char *name = sfx_path_name(entry->place.path.text);
        if (!sfx_entry_is_constant(entry) || has_spelling(in_file, name) ||
            is_used(entries, name, sfx_names_find(in_file, name) >= 0))
            continue;
        char *advice = in_file->count > 0 ? sfx_names_advice(in_file, name) : NULL;
        int status = sfx_entry_refuse(entries, &entry->place,
                                      "the case has no such constant, and no formula uses it%s%s",
                                      advice ? "; " : "", advice ? advice : "");
        free(advice);
        return status;
    }
    return SFX_OK;
}
