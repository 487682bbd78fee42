#include "src/case/spelling.h"

#include <stdlib.h>
#include <string.h>

#include "base/key_paths.h"
#include "base/memory.h"
#include "src/case/constants.h"

static void add_name(struct sfx_names *names, const char *name)
{
    sfx_names_add(names, name, (int)strlen(name));
}

struct sfx_names sfx_section_names(const struct sfx_schema *schema, const char *section)
{
    if (strcmp(section, "constants") == 0)
        return sfx_names_split("*");
    struct sfx_names names = sfx_key_children(schema->keys, section);
    if (!*section) {
        add_name(&names, "solver");
        add_name(&names, "constants");
    } else if (sfx_schema_entries(schema, section)) {
        sfx_names_free(&names);
        names = sfx_names_split(sfx_schema_entries(schema, section));
        add_name(&names, "all");
    }
    return names;
}

/* The paths, in any section, of the keys and sections that are called `name`. */
static struct sfx_names paths_named(const struct sfx_key *keys, const char *name)
{
    struct sfx_names paths = {0};
    for (const struct sfx_key *key = keys; key->path; key++)
        for (struct sfx_path path = sfx_key_path(key, "NAME"); *path.text;
             path = sfx_path_parent(path.text))
            if (sfx_same_name(sfx_path_name(path.text), name))
                add_name(&paths, path.text);
    return paths;
}

static struct sfx_names paths_near(const struct sfx_key *keys, const char *name)
{
    struct sfx_names names = {0};
    for (const struct sfx_key *key = keys; key->path; key++)
        for (struct sfx_path path = sfx_key_path(key, "*"); *path.text;
             path = sfx_path_parent(path.text))
            add_name(&names, sfx_path_name(path.text));
    const char *nearest = sfx_names_nearest(&names, name);
    struct sfx_names paths = paths_named(keys, nearest ? nearest : name);
    sfx_names_free(&names);
    return paths;
}

/* A near name in the same section is the likelier intent, so only an exact one elsewhere joins it.
 */
static char *advise(const struct sfx_key *keys, const struct sfx_names *siblings, const char *name)
{
    char *advice = sfx_names_advice(siblings, name);
    struct sfx_names elsewhere =
        sfx_names_nearest(siblings, name) ? paths_named(keys, name) : paths_near(keys, name);
    if (elsewhere.count > 0) {
        char *paths = sfx_names_join(&elsewhere);
        sfx_append(&advice, " (another section has %s)", paths);
        free(paths);
    }
    sfx_names_free(&elsewhere);
    return advice;
}

/* For `--set U=1`. NULL if no constant has that name. */
static char *point_to_constant(const struct sfx_entries *entries, const char *path)
{
    struct sfx_names constants = sfx_constant_names(entries);
    int index = sfx_names_find(&constants, path);
    char *advice =
        index < 0 ? NULL : sfx_format("did you mean 'constants.%s'?", constants.items[index]);
    sfx_names_free(&constants);
    return advice;
}

/* Whether the file's key may be a mesh's name with a dot, which reads as a section and its key. */
static bool splits_a_name(const struct sfx_entries *entries, const struct sfx_place *place,
                          const struct sfx_schema *schema, const char *path)
{
    struct sfx_path entry = sfx_path_parent(path);
    struct sfx_names names = sfx_section_names(schema, sfx_path_parent(entry.text).text);
    bool named_freely = sfx_names_find(&names, "*") >= 0;
    sfx_names_free(&names);
    return named_freely && place->line > 0 && sfx_entries_find(entries, entry.text) < 0;
}

static int refuse_unknown(const struct sfx_entries *entries, const struct sfx_place *place,
                          const struct sfx_schema *schema, const struct sfx_names *siblings,
                          const char *path)
{
    const char *name = sfx_path_name(path);
    if (siblings->count == 0)
        return sfx_entry_refuse(entries, place, "unknown key '%s'; %s takes a value, not keys",
                                name, sfx_path_parent(path).text);
    char *advice = point_to_constant(entries, path);
    if (!advice)
        advice = advise(schema->keys, siblings, name);
    if (splits_a_name(entries, place, schema, path))
        sfx_append(&advice, " (write a dot in a name as '_')");
    int status = sfx_entry_refuse(entries, place, "unknown key '%s' for the %s solver; %s", name,
                                  schema->solver, advice);
    free(advice);
    return status;
}

static int check_path(const struct sfx_entries *entries, const struct sfx_place *place,
                      const struct sfx_schema *schema, const char *path)
{
    struct sfx_path section = sfx_path_parent(path);
    if (*section.text)
        SFX_TRY(check_path(entries, place, schema, section.text));
    struct sfx_names siblings = sfx_section_names(schema, section.text);
    int status = SFX_OK;
    if (sfx_names_find(&siblings, sfx_path_name(path)) < 0 && sfx_names_find(&siblings, "*") < 0)
        status = refuse_unknown(entries, place, schema, &siblings, path);
    sfx_names_free(&siblings);
    return status;
}

int sfx_check_spelling(const struct sfx_entries *entries, const struct sfx_place *place,
                       const struct sfx_schema *schema)
{
    return check_path(entries, place, schema, place->path.text);
}
