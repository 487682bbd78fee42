/* What the files behind graphs/dg/configure.h share. */
#ifndef SFX_GRAPHS_DG_CONFIGURE_PARTS_H
#define SFX_GRAPHS_DG_CONFIGURE_PARTS_H

#include "graphs/dg/configure.h"

/* A mesh's boundaries or regions, and the section of the case whose entries name them. */
struct sfx_dg_groups {
    const struct sfx_settings *settings;
    const char *section, *noun;
    const struct sfx_mesh_group *items;
    int count;
};

static inline struct sfx_dg_groups sfx_dg_boundaries(const struct sfx_settings *settings,
                                                     const struct sfx_mesh_group *items, int count)
{
    return (struct sfx_dg_groups){settings, "boundaries", "boundary", items, count};
}

struct sfx_path sfx_dg_group_path(const struct sfx_dg_groups *groups, int group, const char *key);
bool sfx_dg_is_periodic(const struct sfx_settings *settings, const char *type_path);

/* Refuses entries that name no group, or the same twice. Where `joined`, periodic boundaries have
 * already left the groups. */
int sfx_dg_check_entries(const struct sfx_dg_groups *groups, bool joined);

/* A key with one number for all axes or one for each. Leaves the other `values` as they are. */
int sfx_dg_read_axes(const struct sfx_settings *settings, const char *path, int dimension,
                     double values[3]);

int sfx_dg_read_box(const struct sfx_settings *settings, struct sfx_macromesh *mesh);

#endif
