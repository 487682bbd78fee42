/* The case's formulas: the first distribution, the inflow and the acceleration. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "graphs/runtime/ranks.h"
#include "graphs/runtime/runtime.h"
#include "graphs/vlasov/parts.h"

struct sampling {
    const struct sfx_vlasov *vlasov;
    struct sfx_moments moments;
    void **cells[SFX_VLASOV_ARRAYS];   /* by array and tile */
    const struct sfx_formula *formula; /* of the evaluator, in each thread's own copy */
    struct sfx_evaluator *evaluator;
};

static void **renew(struct sfx_array *array, struct sfx_array_shape shape,
                    const struct sfx_tiling *tiling)
{
    sfx_array_destroy(array);
    array->shape = shape;
    sfx_array_create(array, tiling);
    void **cells = sfx_array_acquire(array, STARPU_W);
    FOR_EACH_TILE (tile, tiling)
        memset(cells[tile], 0, sfx_tile_bytes(&array->tiles[tile]));
    return cells;
}

static void choose_formula(struct sampling *sampling, const struct sfx_formula *formula)
{
    if (formula == sampling->formula)
        return;
    sfx_evaluator_destroy(sampling->evaluator);
    sampling->formula = formula;
    sampling->evaluator = formula ? sfx_evaluator_create(formula) : NULL;
}

static struct sfx_point locate(const struct sampling *sampling, const double position[3],
                               int branch, int node)
{
    struct sfx_point point = sfx_space_point(sampling->vlasov->solver.space, position);
    if (sfx_formula_uses(sampling->formula) & SFX_USES_NOISE)
        point.noise = sfx_noise(
            sfx_key(sfx_integer(sampling->vlasov->streaming.settings, "seed"), branch), node);
    return point;
}

static int sample_f(const struct sampling *sampling, struct sfx_point *point, int velocity,
                    double *f)
{
    struct sfx_velocity_grid grid = sampling->vlasov->grid;
    point->vx = sfx_grid_velocity(grid, 0, velocity % grid.count[0]);
    point->vy = sfx_grid_velocity(grid, 1, velocity / grid.count[0]);
    SFX_TRY(sfx_sample_point(sampling->evaluator, point, sampling->moments, f, 1));
    if (*f >= 0)
        return SFX_OK;
    return sfx_fail(SFX_BAD_INPUT,
                    "%s: the value is %g at x = %g, y = %g, vx = %g, vy = %g; a distribution "
                    "cannot be negative",
                    sfx_formula_label(sampling->formula), *f, point->x, point->y, point->vx,
                    point->vy);
}

static int fill_subcell(void *context, struct sfx_local_subcell place)
{
    const struct sampling *sampling = context;
    const struct sfx_vlasov *vlasov = sampling->vlasov;
    const struct sfx_space *space = vlasov->solver.space;
    struct sfx_vlasov_state state = {vlasov->grid, .pitch = vlasov->f->tiles[place.tile].pitch};
    for (int i = 0; i < sfx_grid_arrays(vlasov->grid); i++)
        state.arrays[i] = sampling->cells[i][place.tile];
    int first = sfx_global_node(space, place.subcell);
    double points[SFX_MOST_NODES][3];
    sfx_subcell_points(space, place.subcell, points);
    for (int node = 0; node < place.nodes; node++) {
        struct sfx_point point = locate(sampling, points[node], SFX_INITIAL_NOISE, first + node);
        for (int k = 0; k < sfx_grid_size(vlasov->grid); k++)
            SFX_TRY(sample_f(sampling, &point, k, sfx_vlasov_f(&state, k, place.node + node)));
    }
    return SFX_OK;
}

static int fill_part(void *context, int part, int parts)
{
    struct sampling own = *(const struct sampling *)context;
    const struct sfx_streaming *streaming = &own.vlasov->streaming;
    choose_formula(&own, sfx_field(streaming->settings, "initial.f"));
    int status = sfx_domain_visit(&streaming->domain, part, parts, fill_subcell, &own);
    choose_formula(&own, NULL);
    return status;
}

int sfx_vlasov_initialise(struct sfx_solver *solver)
{
    struct sfx_vlasov *vlasov = (struct sfx_vlasov *)solver;
    struct sampling sampling = {vlasov, {&(double){0}, 1}};
    for (int i = 0; i < sfx_grid_arrays(vlasov->grid); i++)
        sampling.cells[i] = sfx_streaming_acquire(&vlasov->f[i]);
    int status = sfx_runtime_on_host(fill_part, &sampling);
    for (int i = 0; i < sfx_grid_arrays(vlasov->grid); i++)
        sfx_array_release(&vlasov->f[i], sampling.cells[i]);
    return sfx_agree(status);
}

static int feed_node(struct sampling *sampling, int tile, size_t index)
{
    const struct sfx_vlasov *vlasov = sampling->vlasov;
    const struct sfx_rim_node *node = &vlasov->rim.nodes[tile][index];
    if (!vlasov->formulas.formulas[node->boundary])
        return SFX_OK;
    choose_formula(sampling, vlasov->formulas.formulas[node->boundary]);
    struct sfx_point point = locate(sampling, node->position, SFX_BOUNDARY_NOISE, node->global);
    double *f = (double *)sampling->cells[0][tile] + index;
    for (int k = 0; k < sfx_grid_size(vlasov->grid); k++)
        SFX_TRY(sample_f(sampling, &point, k, f + (size_t)k * sfx_rim_count(&vlasov->rim, tile)));
    return SFX_OK;
}

static int feed_part(void *context, int part, int parts)
{
    struct sampling own = *(const struct sampling *)context;
    int status = SFX_OK;
    FOR_EACH_TILE (tile, &own.vlasov->rim.subset.tiling) {
        size_t count = sfx_rim_count(&own.vlasov->rim, tile);
        for (size_t i = count * part / parts; i < count * (part + 1) / parts && !status; i++)
            status = feed_node(&own, tile, i);
    }
    choose_formula(&own, NULL);
    return status;
}

int sfx_vlasov_sample_inflow(struct sfx_vlasov *vlasov, struct sfx_moments moments)
{
    void **cells =
        renew(&vlasov->inflow, sfx_subset_shape(&vlasov->rim.subset, sfx_grid_size(vlasov->grid)),
              &vlasov->rim.subset.tiling);
    int status = sfx_runtime_on_host(feed_part, &(struct sampling){vlasov, moments, {cells}});
    sfx_array_release(&vlasov->inflow, cells);
    return sfx_agree(status);
}

int sfx_vlasov_sample_acceleration(struct sfx_vlasov *vlasov, double time)
{
    const struct sfx_streaming *streaming = &vlasov->streaming;
    const struct sfx_domain *domain = &streaming->domain;
    struct sfx_array *array = &vlasov->acceleration;
    void **cells = renew(array, sfx_streaming_shape(streaming, vlasov->grid.axes), domain->tiling);
    void **planes = sfx_alloc(domain->tiling->local, sizeof *planes);
    int status = SFX_OK;
    for (int axis = 0; axis < vlasov->grid.axes && status == SFX_OK; axis++) {
        FOR_EACH_TILE (tile, domain->tiling)
            planes[tile] = (double *)cells[tile] + (size_t)axis * array->tiles[tile].pitch;
        status = sfx_sample_nodes(array, domain,
                                  sfx_field_item(streaming->settings, "physics.acceleration", axis),
                                  0, (struct sfx_moments){&time, 1}, planes);
    }
    free(planes);
    sfx_array_release(array, cells);
    return sfx_agree(status);
}
