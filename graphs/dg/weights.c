#include "graphs/dg/weights.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "graphs/runtime/runtime.h"

struct filling {
    const struct sfx_domain *domain;
    struct table {
        double *weights, *gradients;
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
        bool shared = sfx_macrocell_is_affine(&domain->space.mesh, cell);
        int nodes = sfx_subcell_nodes(resolution), total = nodes * sfx_subcell_count(resolution);
        int longest = SFX_LONGEST_RUN / nodes * nodes;
        for (int done = 0; done < total; done += longest, ++*run_count) {
            int count = SFX_MIN(longest, total - done);
            if (runs)
                runs[*run_count] = (struct sfx_weight_run){
                    groups->offset[cell] + done,
                    count,
                    weights + (shared ? 0 : done),
                    shared ? nodes : count,
                    nodes,
                    {resolution->degree[0], resolution->degree[1], resolution->degree[2]}};
        }
        first[groups->member[cell]] = weights;
        weights += shared ? nodes : total;
    }
    return weights;
}

/* The metrics are J grad r, and the weights J times those of the unit cell. */
static void fill_gradients(const struct sfx_space *space, struct sfx_local_subcell place,
                           const double *weights, double *gradients)
{
    const struct sfx_resolution *resolution = sfx_resolution_of(space, place.subcell.macrocell);
    int dimension = SFX_MIN(space->mesh.dimension, 3);
    double metrics[SFX_MOST_NODES][3][3];
    sfx_subcell_metrics(space, place.subcell, metrics);
    for (int node = 0; node < place.nodes; node++) {
        double scale = 1 / weights[node];
        for (int axis = 0; axis < dimension; axis++) {
            const struct sfx_lobatto *rule = sfx_lobatto(resolution->degree[axis]);
            scale *= rule->weight[node / sfx_node_stride(resolution, axis) % rule->count];
        }
        for (int k = 0; k < dimension * dimension; k++)
            *gradients++ = scale * metrics[node][k / dimension][k % dimension];
    }
}

/* At the nodes, the highest Legendre polynomial alternates, and its square is 1 / weight up to a
 * factor. */
static void fill_rules(struct sfx_line_rules *rules)
{
    *rules = (struct sfx_line_rules){0};
    for (int degree = 1; degree <= SFX_MOST_DEGREE; degree++) {
        const struct sfx_lobatto *rule = sfx_lobatto(degree);
        for (int i = 0; i <= degree; i++) {
            rules->tops[degree][i] = (i % 2 ? -1 : 1) * sqrt(rule->weight[i] / rule->count);
            for (int j = 0; j <= degree; j++)
                rules->slopes[degree][i][j] = rule->slope[i][j];
        }
    }
}

static int fill_subcell(void *context, struct sfx_local_subcell place)
{
    const struct filling *filling = context;
    const struct sfx_domain *domain = filling->domain;
    const struct table *table = &filling->tables[place.tile];
    int cell = place.subcell.macrocell;
    int first = table->first[domain->groups.member[cell]] + place.subcell.index * place.nodes;
    if (place.subcell.index > 0 && sfx_macrocell_is_affine(&domain->space.mesh, cell))
        return SFX_OK;
    size_t dimension = domain->space.mesh.dimension;
    sfx_subcell_weights(&domain->space, place.subcell, table->weights + first);
    if (table->gradients)
        fill_gradients(&domain->space, place, table->weights + first,
                       table->gradients + first * dimension * dimension);
    return SFX_OK;
}

static int fill_part(void *context, int part, int parts)
{
    return sfx_domain_visit(((struct filling *)context)->domain, part, parts, fill_subcell,
                            context);
}

/* Leaves the handle acquired. */
static struct table open_table(const struct sfx_domain *domain, int tile, bool with_gradients,
                               struct sfx_weights *made)
{
    const int *members = &domain->groups.first[sfx_domain_group(domain, tile)];
    struct table table = {.first = sfx_alloc(members[1] - members[0], sizeof(int))};
    struct sfx_quadrature *counts = &made->counts;
    counts->dimension = domain->space.mesh.dimension;
    counts->weight_count = list_runs(domain, tile, NULL, &counts->run_count, table.first);
    size_t values =
        (size_t)counts->weight_count * (1 + with_gradients * counts->dimension * counts->dimension);
    made->handle =
        sfx_handle_create(counts->run_count * sizeof(struct sfx_weight_run) +
                          values * sizeof(double) + with_gradients * sizeof(struct sfx_line_rules));
    struct sfx_weight_run *runs = sfx_handle_acquire(made->handle, STARPU_W);
    list_runs(domain, tile, runs, &counts->run_count, table.first);
    table.weights = (double *)(runs + counts->run_count);
    if (with_gradients) {
        table.gradients = table.weights + counts->weight_count;
        fill_rules((struct sfx_line_rules *)(table.weights + values));
    }
    return table;
}

struct sfx_weights *sfx_weights_create(const struct sfx_domain *domain, bool with_gradients)
{
    struct sfx_weights *all = sfx_alloc(domain->tiling->local, sizeof *all);
    struct filling filling = {domain, sfx_alloc(domain->tiling->local, sizeof(struct table))};
    FOR_EACH_TILE (tile, domain->tiling)
        filling.tables[tile] = open_table(domain, tile, with_gradients, &all[tile]);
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
