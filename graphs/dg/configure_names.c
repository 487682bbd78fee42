/* Which entry of a case governs which boundary or region of a mesh. */
#include <stdlib.h>
#include <string.h>

#include "base/key_paths.h"
#include "base/memory.h"
#include "graphs/dg/configure_parts.h"

enum {
    MOST_LISTED = 16 /* so that a message fits */
};

/* A name as a key can hold it: a dot would start a section, and `?` is taken for a formula. */
static struct sfx_path spelling_of(const struct sfx_mesh_group *group)
{
    struct sfx_path name = sfx_path_join("", group->name);
    for (char *letter = name.text; *letter; letter++)
        if (*letter == '.' || *letter == '?')
            *letter = '_';
    return name;
}

static bool is_a_name(const struct sfx_dg_groups *groups, const char *entry)
{
    for (int g = 0; g < groups->count; g++)
        if (sfx_same_name(spelling_of(&groups->items[g]).text, entry))
            return true;
    return false;
}

/* Digits are a number unless some group has them as its name. */
static bool singles_out(const struct sfx_dg_groups *groups, const char *entry, int g)
{
    const struct sfx_mesh_group *group = &groups->items[g];
    return sfx_same_name(spelling_of(group).text, entry) ||
           (strcmp(sfx_number_text(group->number).text, entry) == 0 && !is_a_name(groups, entry));
}

/* The first entry from `start` on that singles out the group, or their count. */
static int own_entry(const struct sfx_dg_groups *groups, const struct sfx_names *entries, int start,
                     int group)
{
    while (start < entries->count && !singles_out(groups, entries->items[start], group))
        start++;
    return start;
}

struct sfx_path sfx_dg_group_path(const struct sfx_dg_groups *groups, int group, const char *key)
{
    struct sfx_names entries = sfx_entries_of(groups->settings, groups->section);
    int own = own_entry(groups, &entries, 0, group);
    const char *name = own < entries.count ? entries.items[own] : groups->items[group].name;
    struct sfx_path path = sfx_entry_path(groups->settings, groups->section, name, key);
    sfx_names_free(&entries);
    return path;
}

bool sfx_dg_is_periodic(const struct sfx_settings *settings, const char *type_path)
{
    return sfx_has(settings, type_path) && sfx_choice(settings, type_path) == SFX_DG_PERIODIC;
}

static bool names_a_group(const struct sfx_dg_groups *groups, const char *entry)
{
    for (int g = 0; g < groups->count; g++)
        if (singles_out(groups, entry, g) ||
            sfx_entry_has_end(groups->section, entry, groups->items[g].name))
            return true;
    return strcmp(entry, "all") == 0;
}

static char *list_groups(const struct sfx_dg_groups *groups)
{
    char *list = sfx_format("%s", groups->count > 0 ? "" : "none");
    for (int g = 0; g < SFX_MIN(groups->count, MOST_LISTED); g++) {
        struct sfx_path name = spelling_of(&groups->items[g]);
        struct sfx_short_text number = sfx_number_text(groups->items[g].number);
        sfx_append(&list, "%s%s", g > 0 ? ", " : "", sfx_excerpt(name.text).text);
        if (strcmp(name.text, number.text) != 0)
            sfx_append(&list, " (%s)", number.text);
    }
    if (groups->count > MOST_LISTED)
        sfx_append(&list, " and %d more", groups->count - MOST_LISTED);
    return list;
}

static void suggest_nearest(const struct sfx_dg_groups *groups, const char *entry, char **advice)
{
    const char **names = sfx_alloc(groups->count, sizeof *names);
    for (int g = 0; g < groups->count; g++)
        names[g] = groups->items[g].name;
    const char *nearest = sfx_nearest_name(entry, names, groups->count);
    for (int g = 0; g < groups->count; g++)
        if (names[g] == nearest)
            sfx_append(advice, "; did you mean '%s'?",
                       sfx_excerpt(spelling_of(&groups->items[g]).text).text);
    free(names);
}

static int refuse_entry(const struct sfx_dg_groups *groups, const char *entry)
{
    char *advice = list_groups(groups);
    suggest_nearest(groups, entry, &advice);
    int status = sfx_refuse(groups->settings, sfx_path_join(groups->section, entry).text,
                            "the mesh has no %s '%s'; it has %s", groups->noun, entry, advice);
    free(advice);
    return status;
}

static int check_entries(const struct sfx_dg_groups *groups, const struct sfx_names *entries,
                         bool joined)
{
    for (int i = 0; i < entries->count; i++) {
        struct sfx_path entry = sfx_path_join(groups->section, entries->items[i]);
        if (joined && sfx_dg_is_periodic(groups->settings, sfx_path_join(entry.text, "type").text))
            continue;
        if (!names_a_group(groups, entries->items[i]))
            return refuse_entry(groups, entries->items[i]);
    }
    for (int g = 0; g < groups->count; g++) {
        int first = own_entry(groups, entries, 0, g);
        int second = own_entry(groups, entries, first + 1, g);
        if (second < entries->count)
            return sfx_refuse(
                groups->settings, sfx_path_join(groups->section, entries->items[second]).text,
                "this is the same %s as '%s'; give it once", groups->noun, entries->items[first]);
    }
    return SFX_OK;
}

int sfx_dg_check_entries(const struct sfx_dg_groups *groups, bool joined)
{
    struct sfx_names entries = sfx_entries_of(groups->settings, groups->section);
    int status = check_entries(groups, &entries, joined);
    sfx_names_free(&entries);
    return status;
}

static struct sfx_dg_groups regions_of(const struct sfx_settings *settings,
                                       const struct sfx_macromesh *mesh, const char *section)
{
    return (struct sfx_dg_groups){settings, section, "region", mesh->regions, mesh->region_count};
}

struct sfx_path sfx_dg_boundary_path(const struct sfx_settings *settings,
                                     const struct sfx_space *space, int boundary, const char *key)
{
    struct sfx_dg_groups boundaries =
        sfx_dg_boundaries(settings, space->mesh.boundaries, space->mesh.boundary_count);
    return sfx_dg_group_path(&boundaries, boundary, key);
}

struct sfx_path sfx_dg_region_path(const struct sfx_settings *settings,
                                   const struct sfx_space *space, const char *section, int region,
                                   const char *key)
{
    struct sfx_dg_groups regions = regions_of(settings, &space->mesh, section);
    return sfx_dg_group_path(&regions, region, key);
}

int sfx_dg_check_regions(const struct sfx_settings *settings, const struct sfx_space *space,
                         const char *section)
{
    struct sfx_dg_groups regions = regions_of(settings, &space->mesh, section);
    return sfx_dg_check_entries(&regions, false);
}
