#include "src/case/overrides.h"

#include <stdlib.h>
#include <string.h>

#include "base/key_paths.h"
#include "base/memory.h"
#include "src/case/constants.h"
#include "src/case/spelling.h"

int sfx_override_parse(struct sfx_node_pool *pool, const char *assignment,
                       struct sfx_entries *override)
{
    const char *start = assignment + strspn(assignment, " ");
    const char *equals = strchr(start, '=');
    if (!equals || equals == start)
        return sfx_fail(SFX_BAD_INPUT, "--set %s: expected KEY=VALUE, as in time.steps=100",
                        sfx_excerpt(assignment).text);
    int length = (int)(equals - start);
    while (start[length - 1] == ' ')
        length--;
    char *key = sfx_format("%.*s", length, start);
    char *label = sfx_format("--set %s", sfx_excerpt(key).text);
    const struct sfx_node *value = NULL;
    int status = sfx_document_parse(pool, equals + 1, label, &value);
    if (status == SFX_OK)
        status = sfx_entries_add_override(override, key, value);
    free(label);
    free(key);
    return status;
}

static void remove_section(struct sfx_entries *entries, const char *section, bool file_only)
{
    for (int i = entries->count - 1; i >= 0; i--) {
        const struct sfx_place *place = &entries->items[i].place;
        if (sfx_path_within(place->path.text, section) && (place->line > 0 || !file_only))
            sfx_entries_remove(entries, i);
    }
}

/* Setting a key of a section that is switched off asks for that section. */
static void remove_switches_above(struct sfx_entries *entries, const struct sfx_key *keys,
                                  const char *path)
{
    for (struct sfx_path section = sfx_path_parent(path); *section.text;
         section = sfx_path_parent(section.text)) {
        const struct sfx_key *key = sfx_key_shorthand(keys, section.text);
        if (key && key->type == SFX_KEY_FLAG)
            remove_section(entries, sfx_path_join(section.text, sfx_path_name(key->path)).text,
                           false);
    }
}

/* The file's xmin and xmax would hide a new type for x. */
static void remove_ends_of_axis(struct sfx_entries *entries, const char *path)
{
    struct sfx_path boundary = sfx_path_parent(path);
    const char *axis = sfx_path_name(boundary.text);
    if (strcmp(sfx_path_name(path), "type") != 0 ||
        !sfx_entry_is_axis(sfx_path_parent(boundary.text).text, axis))
        return;
    char ends[2][sizeof "xmin"] = {{*axis, 'm', 'i', 'n'}, {*axis, 'm', 'a', 'x'}};
    for (int i = 0; i < SFX_COUNT(ends); i++)
        remove_section(entries, sfx_path_join("boundaries", ends[i]).text, true);
}

static void remove_excluded(struct sfx_entries *entries, const struct sfx_key *keys,
                            const char *path)
{
    for (int i = entries->count - 1; i >= 0; i--) {
        const struct sfx_place *place = &entries->items[i].place;
        if (place->line > 0 && sfx_keys_exclude(keys, path, place->path.text))
            sfx_entries_remove(entries, i);
    }
}

static int apply_removal(struct sfx_entries *entries, const struct sfx_place *place,
                         const struct sfx_schema *schema)
{
    int count = entries->count;
    remove_section(entries, place->path.text, false);
    return entries->count < count ? SFX_OK : sfx_check_spelling(entries, place, schema);
}

int sfx_override_apply(struct sfx_entries *entries, const struct sfx_entries *override,
                       const struct sfx_schema *schema)
{
    const struct sfx_entry *root = &override->items[0];
    const char *path = root->place.path.text;
    if (root->value->kind == SFX_NODE_NULL)
        return apply_removal(entries, &root->place, schema);

    /* A constant keeps its position, since later ones may use it. */
    int index = sfx_entries_find(entries, path);
    if (index >= 0 && sfx_entry_is_constant(root)) {
        entries->items[index] = *root;
        return SFX_OK;
    }

    remove_section(entries, path, false);
    remove_switches_above(entries, schema->keys, path);
    for (int i = 0; i < override->count; i++) {
        const struct sfx_entry *entry = &override->items[i];
        remove_ends_of_axis(entries, entry->place.path.text);
        remove_excluded(entries, schema->keys, entry->place.path.text);
        sfx_entries_insert(entries, entries->count, *entry);
    }
    return SFX_OK;
}

static bool all_governs_a_side(const struct sfx_settings *settings)
{
    struct sfx_names sides = sfx_section_subjects(settings, "boundaries");
    bool governs = false;
    for (int i = 0; i < sides.count; i++)
        governs |= sfx_path_within(sfx_boundary_path(settings, sides.items[i], "type").text,
                                   "boundaries.all");
    sfx_names_free(&sides);
    return governs;
}

int sfx_override_check_all(const struct sfx_entries *entries, const struct sfx_settings *settings)
{
    int index = sfx_entries_find(entries, "boundaries.all.type");
    int section = sfx_entries_find(entries, "boundaries");
    bool beside_the_file = section >= 0 && entries->items[section].place.line > 0;
    if (index < 0 || entries->items[index].place.line > 0 || !beside_the_file ||
        all_governs_a_side(settings))
        return SFX_OK;
    return sfx_fail(SFX_BAD_INPUT,
                    "--set boundaries.all: this would change nothing, since every side has an "
                    "entry of its own; replace them with --set 'boundaries={all: %s}'",
                    sfx_excerpt(entries->items[index].value->text).text);
}
