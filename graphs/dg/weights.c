#include "graphs/dg/weights.h"

#include <stdlib.h>

#include "base/memory.h"
#include "codelets/dg/quadrature.h"
#include "graphs/runtime/runtime.h"

struct filling {
    const struct sfx_domain *domain;
    struct table {
        double *weights;
        int *first; /* by the tile's macrocells in turn */
    } * tables;
};

/* Returns the count of weights. Without `runs` it only counts. */
static int list_runs(const struct sfx_domain *domain, int tile, struct sfx_weight_run *runs,
                     int *run_count, int *first)
{
    const struct sfx_groups *groups = &domain->groups;
    int weights = *run_count = 0;
    FOR_EACH_MACROCELL (cell, groups, sfx_domain_group(domain, tile)) {
        const struct sfx_resolution *resolution = sfx_resolution_of(&domain->space, cell);
        bool shared = domain->space.mesh.cells[cell].affine;
        int nodes = sfx_subcell_nodes(resolution), total = nodes * sfx_subcell_count(resolution);
        int longest = SFX_LONGEST_RUN / nodes * nodes;
        for (int done = 0; done < total; done += longest, ++*run_count) {
            int count = SFX_MIN(longest, total - done);
            if (runs)
                runs[*run_count] =
                    (struct sfx_weight_run){groups->offset[cell] + done, count,
                                            weights + (shared ? 0 : done), shared ? nodes : count};
        }
        first[groups->member[cell]] = weights;
        weights += shared ? nodes : total;
    }
    return weights;
}

static int fill_subcell(void *context, struct sfx_local_subcell place)
{
    const struct filling *filling = context;
    const struct sfx_domain *domain = filling->domain;
    const struct table *table = &filling->tables[place.tile];
    int cell = place.subcell.macrocell;
    int first = table->first[domain->groups.member[cell]] + place.subcell.index * place.nodes;
    if (place.subcell.index == 0 || !domain->space.mesh.cells[cell].affine)
        sfx_subcell_weights(&domain->space, place.subcell, table->weights + first);
    return SFX_OK;
}

static int fill_part(void *context, int part, int parts)
{
    return sfx_domain_visit(((struct filling *)context)->domain, part, parts, fill_subcell,
                            context);
}

struct sfx_weights *sfx_weights_create(const struct sfx_domain *domain)
{
    struct sfx_weights *all = sfx_alloc(domain->tiling->local, sizeof *all);
    struct filling filling = {domain, sfx_alloc(domain->tiling->local, sizeof(struct table))};
    FOR_EACH_TILE (tile, domain->tiling) {
        const int *members = &domain->groups.first[sfx_domain_group(domain, tile)];
        int *first = sfx_alloc(members[1] - members[0], sizeof(int)), *count = &all[tile].run_count;
        size_t weights = list_runs(domain, tile, NULL, count, first);
        all[tile].handle =
            sfx_handle_create(*count * sizeof(struct sfx_weight_run) + weights * sizeof(double));
        struct sfx_weight_run *runs = sfx_handle_acquire(all[tile].handle, STARPU_W);
        list_runs(domain, tile, runs, count, first);
        filling.tables[tile] = (struct table){(double *)(runs + *count), first};
    }
    sfx_runtime_on_host(fill_part, &filling);
    FOR_EACH_TILE (tile, domain->tiling) {
        starpu_data_release(all[tile].handle);
        free(filling.tables[tile].first);
    }
    free(filling.tables);
    return all;
}

void sfx_weights_destroy(struct sfx_weights *weights, const struct sfx_domain *domain)
{
    for (int tile = 0; weights && tile < domain->tiling->local; tile++)
        sfx_handle_destroy(weights[tile].handle);
    free(weights);
}
