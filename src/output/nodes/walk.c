/* The nodes of a macrocell mesh, one by one. */
#include "meshes/groups.h"
#include "src/output/nodes/nodes.h"

/* `column` is that of the subcell's first node in the tile. */
static int walk_subcell(const struct sfx_walk *walk, int tile, struct sfx_subcell subcell,
                        int column)
{
    const struct sfx_space *space = walk->solver->space;
    double points[SFX_MOST_NODES][3], weights[SFX_MOST_NODES];
    const double *values = NULL;
    sfx_subcell_points(space, subcell, points);
    if (walk->cells) {
        values = (const double *)walk->cells[tile] +
                 sfx_tile_index(&walk->solver->snapshot.tiles[tile], 0, walk->field, column);
        sfx_subcell_weights(space, subcell, weights);
    }
    int nodes = sfx_subcell_nodes(sfx_resolution_of(space, subcell.macrocell));
    for (int node = 0; node < nodes; node++) {
        struct sfx_sample sample = {sfx_space_point(space, points[node]),
                                    values ? weights[node] : 0, values ? values[node] : 0};
        SFX_TRY(walk->visit(walk->context, &sample));
    }
    return SFX_OK;
}

/* The parts share the nodes of all groups, in whole subcells. */
int sfx_nodes_walk(const struct sfx_walk *walk)
{
    const struct sfx_tiling *tiling = &walk->solver->tiling;
    const struct sfx_groups *groups = tiling->groups;
    int64_t all = 0, before = 0;
    FOR_EACH_TILE (tile, tiling)
        all += groups->nodes[tiling->first + tile];
    FOR_EACH_TILE (tile, tiling) {
        FOR_EACH_MACROCELL (cell, groups, tiling->first + tile) {
            const struct sfx_resolution *resolution = sfx_resolution_of(groups->space, cell);
            int nodes = sfx_subcell_nodes(resolution);
            for (int i = 0; i < sfx_subcell_count(resolution); i++, before += nodes) {
                if (sfx_walk_takes(walk, before, all))
                    SFX_TRY(walk_subcell(walk, tile, (struct sfx_subcell){cell, i},
                                         groups->offset[cell] + i * nodes));
            }
        }
    }
    return SFX_OK;
}
