#include "graphs/dg/domain.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "graphs/dg/configure.h"
#include "graphs/runtime/ranks.h"

int sfx_dg_configure(const struct sfx_settings *settings, struct sfx_space *space,
                     struct sfx_solver *solver)
{
    SFX_TRY(sfx_dg_read_space(settings, space));
    solver->space = space;
    solver->unknowns = sfx_space_nodes(space);
    solver->mesh_hash = sfx_dg_mesh_hash(space);
    solver->time = solver->length = (struct sfx_unit){"1", ""};
    return SFX_OK;
}

void sfx_dg_describe(struct sfx_solver *solver, const char *name)
{
    const struct sfx_macromesh *mesh = &sfx_given_space(solver->space)->mesh;
    snprintf(solver->description, sizeof solver->description, "%s on %d macrocell%s in %dD", name,
             mesh->cell_count, mesh->cell_count == 1 ? "" : "s", mesh->dimension);
}

static void release_groups(struct sfx_domain *domain)
{
    for (int tile = 0; domain->borders && tile < domain->tiling->local; tile++)
        sfx_borders_release(&domain->borders[tile]);
    free(domain->borders);
    sfx_groups_release(&domain->groups);
}

void sfx_domain_cut(struct sfx_domain *domain, struct sfx_solver *solver,
                    const struct sfx_layout *layout, int count, const struct sfx_graph *upwind)
{
    release_groups(domain);
    sfx_groups_make(&domain->groups, &domain->space, count, upwind);
    sfx_tiling_of_groups(&solver->tiling, &domain->groups, sfx_rank(), sfx_rank_count());
    domain->tiling = &solver->tiling;
    domain->workers = layout->all_cpu_workers + layout->all_cuda_workers;
    domain->cores = layout->machine.cores;
    domain->wavefronts = layout->cuda_workers > 0 || getenv("STARFLUX_WAVEFRONTS");
    domain->borders = sfx_alloc(solver->tiling.local, sizeof *domain->borders);
    FOR_EACH_TILE (tile, domain->tiling)
        sfx_borders_find(&domain->borders[tile], &domain->groups, sfx_domain_group(domain, tile));
    solver->snapshot.shape = sfx_domain_shape(domain, solver->field_count);
}

void sfx_domain_release(struct sfx_domain *domain)
{
    release_groups(domain);
    sfx_space_release(&domain->space);
}

struct sfx_array_shape sfx_domain_shape(const struct sfx_domain *domain, int planes)
{
    return (struct sfx_array_shape){.columns = sfx_space_nodes(&domain->space),
                                    .rows = 1,
                                    .planes = planes,
                                    .item_size = sizeof(double),
                                    .alignment = 8};
}

int sfx_domain_visit(const struct sfx_domain *domain, int part, int parts,
                     int (*visit)(void *context, struct sfx_local_subcell), void *context)
{
    const struct sfx_groups *groups = &domain->groups;
    FOR_EACH_TILE (tile, domain->tiling) {
        int group = sfx_domain_group(domain, tile), before = 0;
        int64_t begin = (int64_t)groups->nodes[group] * part / parts;
        int64_t end = (int64_t)groups->nodes[group] * (part + 1) / parts;
        FOR_EACH_MACROCELL (cell, groups, group) {
            const struct sfx_resolution *resolution = sfx_resolution_of(&domain->space, cell);
            int nodes = sfx_subcell_nodes(resolution), count = sfx_subcell_count(resolution);
            int offset = groups->offset[cell];
            int index = (int)SFX_CEIL_DIV(SFX_MAX(begin - offset, 0), nodes);
            for (; index < count && offset + index * nodes < end; index++)
                SFX_TRY(
                    visit(context,
                          (struct sfx_local_subcell){
                              {cell, index}, tile, before + index, offset + index * nodes, nodes}));
            before += count;
        }
    }
    return SFX_OK;
}
