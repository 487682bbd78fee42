#include "graphs/vlasov/poisson.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

int sfx_poisson_check(const struct sfx_settings *settings, const struct sfx_space *space)
{
    static const char *const irregular[] = {"mesh.file", "mesh.box.map", "mesh.box.region"};
    for (int i = 0; i < SFX_COUNT(irregular); i++)
        if (sfx_has(settings, irregular[i]))
            return sfx_refuse(settings, "physics.poisson", "it needs a plain box; remove %s",
                              irregular[i]);
    if (sfx_mesh_group_find(space->mesh.boundaries, space->mesh.boundary_count, "xmin") >= 0)
        return sfx_refuse(settings, "physics.poisson",
                          "it needs a box that is periodic along x; set boundaries.x to periodic");
    return SFX_OK;
}

/* Lagrange's polynomial j on all the nodes but the first. */
static double later_basis(const struct sfx_lobatto *rule, int j, double x)
{
    double value = 1;
    for (int m = 1; m < rule->count; m++)
        value *= m == j ? 1 : (x - rule->x[m]) / (rule->x[j] - rule->x[m]);
    return value;
}

/* Lobatto IIIC, the upwind DG integral from 0 to node i, per unit of the weight of node j. */
static double upwind_share(const struct sfx_lobatto *rule, int i, int j)
{
    if (j == 0)
        return 1;
    double integral = -rule->weight[0] * later_basis(rule, j, 0);
    for (int m = 0; m < rule->count; m++)
        integral += rule->x[i] * rule->weight[m] * later_basis(rule, j, rule->x[i] * rule->x[m]);
    return integral / rule->weight[j];
}

/* In the mean of the integrals from both ends, two charges push each other equally hard, so the
 * field conserves momentum. */
static struct sfx_vlasov_field make_line(const struct sfx_settings *settings,
                                         const struct sfx_resolution *resolution)
{
    const struct sfx_lobatto *rule = sfx_lobatto(resolution->degree[0]);
    struct sfx_vlasov_field line = {
        (int)sfx_list(settings, "mesh.box.macrocells")[0] * resolution->subcells[0], rule->count};
    for (int i = 0; i < rule->count; i++) {
        line.places[i] = rule->x[i];
        for (int j = 0; j < rule->count; j++)
            line.behind[i][j] = (upwind_share(rule, i, j) + 1 - upwind_share(rule, j, i)) / 2;
    }
    return line;
}

static int column_count(const struct sfx_poisson *poisson)
{
    return poisson->line.subcells * poisson->line.points;
}

struct survey {
    const struct sfx_poisson *poisson;
    int **columns; /* by tile and node */
    double **weights;
};

static int survey_subcell(void *context, struct sfx_local_subcell place)
{
    const struct survey *survey = context;
    const struct sfx_space *space = &survey->poisson->domain->space;
    const struct sfx_vlasov_field *line = &survey->poisson->line;
    double points[SFX_MOST_NODES][3], *weights = survey->weights[place.tile] + place.node;
    sfx_subcell_points(space, place.subcell, points);
    sfx_subcell_weights(space, place.subcell, weights);
    int subcell = (int)lround((points[0][0] - space->low[0]) / (space->high[0] - space->low[0]) *
                              line->subcells);
    for (int node = 0; node < place.nodes; node++) {
        survey->columns[place.tile][place.node + node] =
            subcell * line->points + node % line->points;
        weights[node] /= space->high[1] - space->low[1];
    }
    return SFX_OK;
}

static struct sfx_poisson_tile sort_by_column(const struct sfx_tile *tile, int columns,
                                              const int *column_of, const double *weights)
{
    int *starts = sfx_alloc(columns + 1, sizeof *starts);
    struct sfx_column_node *nodes = sfx_alloc(tile->columns, sizeof *nodes);
    for (int node = 0; node < tile->columns; node++)
        starts[column_of[node]]++;
    for (int column = 0; column < columns; column++)
        starts[column + 1] += starts[column];
    for (int node = tile->columns - 1; node >= 0; node--)
        nodes[--starts[column_of[node]]] = (struct sfx_column_node){weights[node], node};
    struct sfx_poisson_tile made = {sfx_handle_holding(column_of, tile->pitch * sizeof *column_of),
                                    sfx_handle_holding(starts, (columns + 1) * sizeof *starts),
                                    sfx_handle_holding(nodes, tile->columns * sizeof *nodes)};
    free(starts);
    free(nodes);
    return made;
}

void sfx_poisson_create(struct sfx_poisson *poisson, const struct sfx_settings *settings,
                        const struct sfx_domain *domain, const struct sfx_array *density)
{
    int tiles = domain->tiling->local;
    *poisson = (struct sfx_poisson){
        domain, make_line(settings, sfx_given_space(&domain->space)->resolutions),
        sfx_alloc(tiles, sizeof *poisson->tiles)};
    sfx_reduction_create(&poisson->charges, tiles, column_count(poisson), 0);
    poisson->field = sfx_handle_create(column_count(poisson) * sizeof(double));
    struct survey survey = {poisson, sfx_alloc(tiles, sizeof(int *)),
                            sfx_alloc(tiles, sizeof(double *))};
    FOR_EACH_TILE (tile, domain->tiling) {
        survey.columns[tile] = sfx_alloc(density->tiles[tile].pitch, sizeof(int));
        survey.weights[tile] = sfx_alloc(density->tiles[tile].pitch, sizeof(double));
    }
    sfx_domain_visit(domain, 0, 1, survey_subcell, &survey);
    FOR_EACH_TILE (tile, domain->tiling) {
        poisson->tiles[tile] = sort_by_column(&density->tiles[tile], column_count(poisson),
                                              survey.columns[tile], survey.weights[tile]);
        free(survey.columns[tile]);
        free(survey.weights[tile]);
    }
    free(survey.columns);
    free(survey.weights);
}

void sfx_poisson_destroy(struct sfx_poisson *poisson)
{
    for (int tile = 0; tile < poisson->charges.part_count; tile++) {
        sfx_handle_destroy(poisson->tiles[tile].column_of);
        sfx_handle_destroy(poisson->tiles[tile].starts);
        sfx_handle_destroy(poisson->tiles[tile].nodes);
    }
    free(poisson->tiles);
    sfx_reduction_destroy(&poisson->charges);
    sfx_handle_destroy(poisson->field);
}

void sfx_poisson_submit(struct sfx_poisson *poisson, const struct sfx_array *density)
{
    struct sfx_vlasov_charge charge = {column_count(poisson)};
    FOR_EACH_TILE (tile, density->tiling) {
        struct sfx_buffers buffers = {0};
        sfx_use(&buffers, density->handles[tile], STARPU_R);
        sfx_use(&buffers, poisson->tiles[tile].starts, STARPU_R);
        sfx_use(&buffers, poisson->tiles[tile].nodes, STARPU_R);
        sfx_use(&buffers, poisson->charges.parts[tile], STARPU_W);
        sfx_submit(&sfx_vlasov_charge_codelet, &buffers, &charge, sizeof charge,
                   2e-9 * density->tiles[tile].columns);
    }
    sfx_reduction_submit(&poisson->charges);
    struct sfx_buffers buffers = {0};
    sfx_use(&buffers, poisson->charges.total, STARPU_R);
    sfx_use(&buffers, poisson->field, STARPU_W);
    sfx_submit(&sfx_vlasov_field_codelet, &buffers, &poisson->line, sizeof poisson->line,
               1e-8 * charge.columns);
}

void sfx_poisson_use(const struct sfx_poisson *poisson, int tile, struct sfx_buffers *buffers,
                     int *field, int *column_of)
{
    *field = sfx_use(buffers, poisson->field, STARPU_R);
    *column_of = sfx_use(buffers, poisson->field ? poisson->tiles[tile].column_of : NULL, STARPU_R);
}
