/* What the case gives: the initial state, the source and the inflow. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "codelets/transport/measure.h"
#include "graphs/runtime/runtime.h"
#include "graphs/transport/parts.h"

enum noise_branch {
    INITIAL,
    SOURCE,
    INFLOW
};

static const struct sfx_moments start = {(const double[]){0}, 1};

static int boundary_values(const struct sfx_transport *transport, int tile)
{
    return transport->domain.borders[tile].items[0].own.count;
}

static void survey_face(struct sfx_transport *transport, int tile, struct sfx_border_face place,
                        struct sfx_flow_meter *meter, struct sfx_boundary_flux *row)
{
    const struct sfx_space *space = &transport->domain.space;
    struct sfx_transport_boundary *boundary = &transport->boundaries[tile];
    struct sfx_face face = sfx_face_of(space, place.macrocell, place.index);
    int name = space->mesh.cells[place.macrocell].faces[place.index].boundary, located = -1;
    double *fluxes = sfx_alloc(face.count, sizeof *fluxes), points[SFX_MOST_NODES][3];
    sfx_flow_through_face(meter, &face, fluxes);
    for (int number = 0; number < face.count; number++) {
        struct sfx_site site = sfx_face_site(&face, number);
        int node = site.subcell * sfx_subcell_nodes(face.resolution) + site.node;
        row[place.first + number] = (struct sfx_boundary_flux){
            fluxes[number], transport->domain.groups.offset[place.macrocell] + node};
        if (fluxes[number] >= 0 || !transport->inflow_formulas[name])
            continue;
        if (located != site.subcell)
            sfx_subcell_points(space, (struct sfx_subcell){place.macrocell, site.subcell}, points);
        located = site.subcell;
        const double *x = points[site.node];
        SFX_APPEND(boundary->inlets, boundary->inlet_count, boundary->inlet_capacity) =
            (struct sfx_inlet){{x[0], x[1], x[2]},
                               name,
                               place.first + number,
                               space->first_node[place.macrocell] + node};
    }
    free(fluxes);
}

static int survey_boundary(struct sfx_transport *transport)
{
    struct sfx_flow_meter meter = sfx_flow_meter_open(&transport->flow);
    transport->boundaries =
        sfx_alloc(transport->solver.tiling.local, sizeof *transport->boundaries);
    FOR_EACH_TILE (tile, &transport->solver.tiling) {
        const struct sfx_border_side *side = &transport->domain.borders[tile].items[0].own;
        if (side->count == 0)
            continue;
        starpu_data_handle_t handle = transport->boundaries[tile].fluxes =
            sfx_handle_create(side->count * sizeof(struct sfx_boundary_flux));
        struct sfx_boundary_flux *row = sfx_handle_acquire(handle, STARPU_W);
        for (int i = 0; i < side->face_count; i++)
            survey_face(transport, tile, side->faces[i], &meter, row);
        starpu_data_release(handle);
    }
    return sfx_flow_meter_close(&meter);
}

struct inflow_sampling {
    const struct sfx_transport *transport;
    struct sfx_moments moments;
    void **rows;
};

static int sample_inlets(const struct inflow_sampling *sampling, int tile, int part, int parts,
                         struct sfx_evaluator **evaluators)
{
    const struct sfx_transport *transport = sampling->transport;
    const struct sfx_transport_boundary *boundary = &transport->boundaries[tile];
    size_t count = boundary->inlet_count;
    for (size_t i = count * part / parts; i < count * (part + 1) / parts; i++) {
        const struct sfx_inlet *inlet = &boundary->inlets[i];
        if (!evaluators[inlet->boundary])
            evaluators[inlet->boundary] =
                sfx_evaluator_create(transport->inflow_formulas[inlet->boundary]);
        struct sfx_point point = sfx_space_point(&transport->domain.space, inlet->position);
        point.noise = sfx_noise(sfx_key(transport->seed, INFLOW), inlet->node);
        SFX_TRY(sfx_sample_point(evaluators[inlet->boundary], point, sampling->moments,
                                 (double *)sampling->rows[tile] + inlet->index,
                                 boundary_values(transport, tile)));
    }
    return SFX_OK;
}

static int sample_inflow(void *context, int part, int parts)
{
    const struct inflow_sampling *sampling = context;
    const struct sfx_domain *domain = &sampling->transport->domain;
    struct sfx_evaluator **evaluators =
        sfx_alloc(domain->space.mesh.boundary_count, sizeof(void *));
    int status = SFX_OK;
    for (int tile = 0; tile < domain->tiling->local && status == SFX_OK; tile++)
        status = sample_inlets(sampling, tile, part, parts, evaluators);
    for (int boundary = 0; boundary < domain->space.mesh.boundary_count; boundary++)
        sfx_evaluator_destroy(evaluators[boundary]);
    free(evaluators);
    return status;
}

/* Makes the handles of the source, or else of the inflow. */
static int evaluate(const struct sfx_transport *transport, bool is_source,
                    struct sfx_moments moments, struct sfx_given *given)
{
    const struct sfx_tiling *tiling = &transport->solver.tiling;
    void **values = sfx_alloc(tiling->local, sizeof(void *));
    given->handles = sfx_alloc(tiling->local, sizeof(starpu_data_handle_t));
    FOR_EACH_TILE (tile, tiling) {
        size_t bytes =
            sfx_moment_values(moments) * sizeof(double) *
            (is_source ? transport->f.tiles[tile].pitch : boundary_values(transport, tile));
        if (!is_source && transport->boundaries[tile].inlet_count == 0)
            continue;
        given->handles[tile] = sfx_handle_create(bytes);
        values[tile] = sfx_handle_acquire(given->handles[tile], STARPU_W);
        if (!is_source)
            memset(values[tile], 0, bytes);
    }
    int status =
        is_source ? sfx_sample_nodes(&transport->f, &transport->domain, transport->source_formula,
                                     sfx_key(transport->seed, SOURCE), moments, values)
                  : sfx_runtime_on_host(sample_inflow,
                                        &(struct inflow_sampling){transport, moments, values});
    FOR_EACH_TILE (tile, tiling)
        if (given->handles[tile])
            starpu_data_release(given->handles[tile]);
    free(values);
    return status;
}

static void release(const struct sfx_transport *transport, struct sfx_given given)
{
    for (int tile = 0; given.handles && tile < transport->solver.tiling.local; tile++)
        sfx_handle_destroy(given.handles[tile]);
    free(given.handles);
}

int sfx_transport_given_at(const struct sfx_transport *transport, struct sfx_moments moments,
                           struct sfx_given *source, struct sfx_given *inflow)
{
    *source = transport->source;
    *inflow = transport->inflow;
    if (source->varies)
        SFX_TRY(evaluate(transport, true, moments, source));
    return inflow->varies ? evaluate(transport, false, moments, inflow) : SFX_OK;
}

void sfx_transport_give_back(const struct sfx_transport *transport, struct sfx_given given)
{
    if (given.varies)
        release(transport, given);
}

/* Those that vary are tried at the start, so that a bad formula is refused before the run. */
int sfx_transport_given_create(struct sfx_transport *transport)
{
    SFX_TRY(survey_boundary(transport));
    if (transport->source_formula && !transport->source.varies)
        SFX_TRY(evaluate(transport, true, start, &transport->source));
    if (!transport->inflow.varies)
        SFX_TRY(evaluate(transport, false, start, &transport->inflow));
    struct sfx_given source, inflow;
    int status = sfx_transport_given_at(transport, start, &source, &inflow);
    sfx_transport_give_back(transport, source);
    sfx_transport_give_back(transport, inflow);
    return status;
}

void sfx_transport_given_destroy(struct sfx_transport *transport)
{
    release(transport, transport->source);
    release(transport, transport->inflow);
    for (int tile = 0; transport->boundaries && tile < transport->solver.tiling.local; tile++) {
        sfx_handle_destroy(transport->boundaries[tile].fluxes);
        free(transport->boundaries[tile].inlets);
    }
    free(transport->boundaries);
}

int sfx_transport_fill_initial(struct sfx_transport *transport)
{
    void **planes = sfx_array_acquire(&transport->f, STARPU_W);
    int status = sfx_sample_nodes(&transport->f, &transport->domain,
                                  sfx_field(transport->settings, "initial.f"),
                                  sfx_key(transport->seed, INITIAL), start, planes);
    sfx_array_release(&transport->f, planes);
    return status;
}
