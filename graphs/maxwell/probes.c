/* The fields at chosen points. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/maxwell/parts.h"

static int locate(const struct sfx_maxwell *maxwell, const char *name,
                  struct sfx_maxwell_probe *probe)
{
    const struct sfx_macromesh *mesh = &maxwell->domain.space.mesh;
    struct sfx_path path = sfx_probe_path(name);
    double point[3] = {0};
    if (sfx_list_length(maxwell->settings, path.text) != mesh->dimension)
        return sfx_refuse(maxwell->settings, path.text, "this mesh needs %d coordinates",
                          mesh->dimension);
    memcpy(point, sfx_list(maxwell->settings, path.text), mesh->dimension * sizeof *point);
    for (probe->macrocell = 0; probe->macrocell < mesh->cell_count; probe->macrocell++)
        if (!sfx_maxwell_in_layer(maxwell, probe->macrocell) &&
            sfx_macromesh_locate(mesh, probe->macrocell, point, probe->reference))
            return SFX_OK;
    return sfx_refuse(maxwell->settings, path.text, "the probe lies outside the mesh%s",
                      maxwell->layers.present ? ", or in an absorbing layer" : "");
}

int sfx_maxwell_read_probes(struct sfx_maxwell *maxwell)
{
    struct sfx_maxwell_probes *probes = &maxwell->probes;
    SFX_TRY(sfx_read_probe_names(maxwell->settings, &probes->names));
    for (int i = 0; i < probes->names.count; i++)
        SFX_TRY(locate(maxwell, probes->names.items[i], &probes->items[i]));
    probes->taps.sums.count = SFX_MAXWELL_FIELDS * probes->names.count;
    return SFX_OK;
}

static void list_taps(const void *context, int tile, int sum, struct sfx_tap_list *list)
{
    const struct sfx_maxwell *maxwell = context;
    const struct sfx_domain *domain = &maxwell->domain;
    const struct sfx_maxwell_probe *probe = &maxwell->probes.items[sum / SFX_MAXWELL_FIELDS];
    if (domain->groups.group_of[probe->macrocell] != sfx_domain_group(domain, tile))
        return;
    const struct sfx_resolution *resolution = sfx_resolution_of(&domain->space, probe->macrocell);
    int nodes = sfx_subcell_nodes(resolution), first = domain->groups.offset[probe->macrocell];
    double bases[3][SFX_MOST_LINE_NODES];
    for (int axis = 0; axis < 3; axis++) {
        double along = probe->reference[axis] * resolution->subcells[axis];
        int place = SFX_MIN((int)along, resolution->subcells[axis] - 1);
        sfx_lobatto_basis(sfx_lobatto(resolution->degree[axis]), along - place, bases[axis]);
        first += place * sfx_subcell_stride(resolution, axis) * nodes;
    }
    for (int node = 0; node < nodes; node++) {
        struct sfx_maxwell_tap tap = {
            sfx_tile_index(&maxwell->fields.tiles[tile], 0, sum % SFX_MAXWELL_FIELDS, first + node),
            1};
        for (int axis = 0; axis < 3; axis++)
            tap.weight *= bases[axis][node / sfx_node_stride(resolution, axis) %
                                      (resolution->degree[axis] + 1)];
        SFX_APPEND(list->items, list->count, list->capacity) = tap;
    }
}

void sfx_maxwell_probes_create(struct sfx_maxwell *maxwell)
{
    if (maxwell->probes.names.count > 0)
        sfx_taps_create(&maxwell->probes.taps, &maxwell->fields, maxwell, list_taps);
}
