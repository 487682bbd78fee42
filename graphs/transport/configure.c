/* From a case to the solver's mesh, scheme and groups. */
#include <math.h>

#include "base/memory.h"
#include "graphs/dg/configure.h"
#include "graphs/runtime/ranks.h"
#include "graphs/transport/parts.h"
#include "meshes/blocks.h"
#include "meshes/periodic.h"

enum {
    INFLOW = 1 /* among the types of boundary */
};

/* Alexander's three stages: the diagonal g is the root of 6 g^3 - 18 g^2 + 9 g - 1 that is
 * L-stable, and the last row of the tableau gives the new state. */
#define G 0.43586652150845899942
#define A21 ((1 - G) / 2)
#define A31 (-(6 * G * G - 16 * G + 1) / 4)
#define A32 ((6 * G * G - 20 * G + 5) / 4)

static const struct sfx_transport_scheme schemes[] = {
    {1, 1, {{.step = 1}}, {1}},
    {0.5, 1, {{.step = 2}}, .averaged = true},
    {G,
     3,
     {{A21 / G, A31 / G, .saves = true}, {A32 / G, .restores = true}, {.step = 1}},
     {G, (1 + G) / 2, 1}},
};

static int read_velocity(struct sfx_transport *transport)
{
    const struct sfx_settings *settings = transport->settings;
    struct sfx_flow *flow = &transport->flow;
    int dimension = transport->domain.space.mesh.dimension;
    if (sfx_list_length(settings, "physics.velocity") != dimension)
        return sfx_refuse(settings, "physics.velocity", "a mesh in %dD needs %d components",
                          dimension, dimension);
    flow->space = &transport->domain.space;
    for (int i = 0; i < dimension; i++) {
        const struct sfx_formula *formula = sfx_field_item(settings, "physics.velocity", i);
        if (sfx_formula_uses(formula) & ~SFX_USES_SIZES) {
            flow->fields[i] = formula;
            continue;
        }
        struct sfx_evaluator *evaluator = sfx_evaluator_create(formula);
        struct sfx_point point = sfx_space_point(flow->space, flow->space->low);
        int status = sfx_evaluate(evaluator, &point, &flow->velocity[i]);
        sfx_evaluator_destroy(evaluator);
        SFX_TRY(status);
    }
    return SFX_OK;
}

static bool uses_time(const struct sfx_formula *formula)
{
    return formula && sfx_formula_uses(formula) & SFX_USES_T;
}

static double count_boundary_nodes(const struct sfx_space *space)
{
    double count = 0;
    for (int cell = 0; cell < space->mesh.cell_count; cell++)
        count += sfx_boundary_nodes(space, cell);
    return count;
}

static int read_given(struct sfx_transport *transport)
{
    const struct sfx_settings *settings = transport->settings;
    const struct sfx_space *space = &transport->domain.space;
    transport->source_formula = sfx_field(settings, "physics.source");
    transport->source.varies = uses_time(transport->source_formula);
    sfx_rim_read(&transport->inflow_formulas, settings, space, transport->solver.fields, 1);
    transport->inflow.varies = transport->inflow_formulas.vary;
    for (int boundary = 0; boundary < space->mesh.boundary_count; boundary++) {
        struct sfx_path value = sfx_dg_boundary_path(settings, space, boundary, "f");
        struct sfx_path type = sfx_dg_boundary_path(settings, space, boundary, "type");
        if (transport->inflow_formulas.formulas[boundary] &&
            sfx_choice(settings, type.text) != INFLOW)
            return sfx_refuse(settings, value.text, "only a boundary of type inflow takes this");
    }
    transport->varying_values = (transport->source.varies ? sfx_space_nodes(space) : 0) +
                                (transport->inflow.varies ? count_boundary_nodes(space) : 0);
    return SFX_OK;
}

static int read_time(struct sfx_transport *transport, struct sfx_clock end)
{
    struct sfx_solver *solver = &transport->solver;
    double speed;
    SFX_TRY(sfx_flow_graph(&transport->flow, &transport->upwind, &speed));
    if (sfx_periodic_check_flow(&transport->flow, speed) != SFX_OK)
        return sfx_refuse(transport->settings, "physics.velocity", "%s", sfx_error_message());
    transport->scheme = &schemes[sfx_choice(transport->settings, "time.scheme")];
    sfx_stepper_configure(&transport->stepper, transport->settings, end, 1);
    sfx_stepper_set_crossing(&transport->stepper, sfx_space_smallest_gap(solver->space) / speed);
    SFX_TRY(sfx_stepper_start(&transport->stepper, transport->settings, (struct sfx_clock){0}));
    double steps = fmin((double)end.step, end.time / transport->stepper.step);
    solver->core_seconds = 1.5e-9 * solver->unknowns * transport->scheme->stages * steps;
    return SFX_OK;
}

/* Last, since the step is judged from the given macrocells. */
static int cut_blocks(struct sfx_transport *transport)
{
    double speed;
    sfx_space_cut_blocks(&transport->domain.space);
    if (!transport->domain.space.given)
        return SFX_OK;
    sfx_graph_release(&transport->upwind);
    return sfx_flow_graph(&transport->flow, &transport->upwind, &speed);
}

int sfx_transport_configure(struct sfx_settings *settings, struct sfx_clock end,
                            struct sfx_solver **made)
{
    struct sfx_transport *transport = sfx_alloc(1, sizeof *transport);
    struct sfx_solver *solver = *made = &transport->solver;
    transport->settings = settings;
    transport->seed = sfx_integer(settings, "seed");
    solver->cpu_only = transport->direct = sfx_choice(settings, "method") == 1;
    if (transport->direct && sfx_rank_count() > 1)
        return sfx_refuse(settings, "method", "the direct solve runs on one rank; use sweep");
    SFX_TRY(sfx_dg_configure(settings, &transport->domain.space, solver));
    sfx_dg_describe(solver, "transport");
    sfx_transport_name_results(solver);
    SFX_TRY(read_velocity(transport));
    SFX_TRY(read_given(transport));
    SFX_TRY(read_time(transport, end));
    return cut_blocks(transport);
}

/* Whether a cycle of macrocells would span several groups. */
static bool has_long_cycles(const struct sfx_transport *transport, int groups)
{
    const int few = 16;
    int count = transport->upwind.count, longest = 0;
    struct sfx_order order;
    sfx_graph_order(&transport->upwind, &order);
    for (int first = 0, end = 0; first < count; first = end) {
        end = sfx_component_end(&order, count, first);
        longest = SFX_MAX(longest, end - first);
    }
    sfx_order_release(&order);
    return longest > 1 && longest > count / groups / few;
}

/* A task takes several steps if it can, so a core does best with groups that fit its cache. In 3D
 * their faces would then cost more than that gains. Many cores need several groups each, or they
 * idle while the pipeline fills. */
static int choose_group_count(const struct sfx_transport *transport,
                              const struct sfx_layout *layout)
{
    const double solves_per_task = 12, nodes_worth_cutting = 1 << 17,
                 nodes_in_cache = transport->solver.space->mesh.dimension == 2 ? 1 << 17 : 1 << 19;
    double nodes = transport->solver.unknowns;
    if (transport->direct)
        return 1;
    int count = sfx_layout_tiles(layout, 1e-9 * nodes * solves_per_task);
    if (layout->tiles > 0 || layout->all_cuda_workers > 0 || has_long_cycles(transport, count))
        return count;
    while (layout->all_cpu_workers > 2 && count < 4 * layout->all_cpu_workers &&
           nodes / count > nodes_worth_cutting)
        count *= 2;
    while (nodes / count > nodes_in_cache && count < 64 * layout->all_cpu_workers)
        count *= 2;
    return count;
}

void sfx_transport_decompose(struct sfx_solver *solver, const struct sfx_layout *layout)
{
    const double direct_bytes_per_node = 600;
    struct sfx_transport *transport = (struct sfx_transport *)solver;
    struct sfx_domain *domain = &transport->domain;
    sfx_domain_cut(domain, solver, layout, choose_group_count(transport, layout),
                   &transport->upwind);
    transport->f.shape = transport->k.shape = sfx_domain_shape(domain, 1);
    int stages = transport->scheme->stages;
    int arrays =
        1 + (stages > 1) + (transport->source.varies ? stages : !!transport->source_formula);
    solver->bytes = arrays * sfx_array_bytes(&solver->tiling, &transport->f.shape) +
                    sfx_sweep_bytes(domain, &transport->flow, 1, false) +
                    (transport->direct ? direct_bytes_per_node * solver->unknowns : 0);
}
