/* What the case gives: the initial state, the source and the inflow. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "codelets/transport/measure.h"
#include "graphs/transport/parts.h"

static const struct sfx_moments start = {(const double[]){0}, 1};

/* The inflow is evaluated only where the flow enters. */
static int survey_boundary(struct sfx_transport *transport)
{
    struct sfx_flow_meter meter = sfx_flow_meter_open(&transport->flow);
    sfx_rim_create(&transport->rim, &transport->domain);
    transport->fluxes = sfx_alloc(transport->solver.tiling.local, sizeof(starpu_data_handle_t));
    FOR_EACH_TILE (tile, &transport->solver.tiling) {
        int count = sfx_rim_count(&transport->rim, tile);
        transport->fluxes[tile] = sfx_handle_create(count * sizeof(struct sfx_boundary_flux));
        struct sfx_boundary_flux *row = sfx_handle_acquire(transport->fluxes[tile], STARPU_W);
        const struct sfx_border_side *side = &transport->domain.borders[tile].items[0].own;
        double *fluxes = sfx_alloc(count, sizeof *fluxes);
        for (const struct sfx_border_face *f = side->faces; f < side->faces + side->face_count;
             f++) {
            struct sfx_face face = sfx_face_of(&transport->domain.space, f->macrocell, f->index);
            sfx_flow_through_face(&meter, &face, fluxes + f->first);
        }
        for (int index = 0; index < count; index++) {
            struct sfx_rim_node *node = &transport->rim.nodes[tile][index];
            row[index] = (struct sfx_boundary_flux){fluxes[index], node->node};
            node->boundary = fluxes[index] < 0 ? node->boundary : -1;
        }
        free(fluxes);
        starpu_data_release(transport->fluxes[tile]);
    }
    return sfx_flow_meter_close(&meter);
}

static int evaluate_source(const struct sfx_transport *transport, struct sfx_moments moments,
                           struct sfx_given *source)
{
    const struct sfx_tiling *tiling = &transport->solver.tiling;
    void **planes = sfx_alloc(tiling->local, sizeof(void *));
    source->handles = sfx_alloc(tiling->local, sizeof(starpu_data_handle_t));
    FOR_EACH_TILE (tile, tiling) {
        source->handles[tile] = sfx_handle_create(sfx_moment_values(moments) *
                                                  sfx_tile_bytes(&transport->f.tiles[tile]));
        planes[tile] = sfx_handle_acquire(source->handles[tile], STARPU_W);
    }
    int status = sfx_sample_nodes(&transport->f, &transport->domain, transport->source_formula,
                                  sfx_key(transport->seed, SFX_SOURCE_NOISE), moments, planes);
    FOR_EACH_TILE (tile, tiling)
        starpu_data_release(source->handles[tile]);
    free(planes);
    return status;
}

static int evaluate_inflow(const struct sfx_transport *transport, struct sfx_moments moments,
                           struct sfx_given *inflow)
{
    return sfx_rim_sample(&transport->rim, &transport->inflow_formulas, moments, &inflow->handles);
}

static void release(const struct sfx_transport *transport, struct sfx_given given)
{
    sfx_handles_destroy(given.handles, transport->solver.tiling.local);
}

int sfx_transport_given_at(const struct sfx_transport *transport, struct sfx_moments moments,
                           struct sfx_given *source, struct sfx_given *inflow)
{
    *source = transport->source;
    *inflow = transport->inflow;
    if (source->varies)
        SFX_TRY(evaluate_source(transport, moments, source));
    return inflow->varies ? evaluate_inflow(transport, moments, inflow) : SFX_OK;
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
        SFX_TRY(evaluate_source(transport, start, &transport->source));
    if (!transport->inflow.varies)
        SFX_TRY(evaluate_inflow(transport, start, &transport->inflow));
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
    sfx_handles_destroy(transport->fluxes, transport->solver.tiling.local);
    sfx_rim_destroy(&transport->rim);
}

int sfx_transport_fill_initial(struct sfx_transport *transport)
{
    void **planes = sfx_array_acquire(&transport->f, STARPU_W);
    int status = sfx_sample_nodes(&transport->f, &transport->domain,
                                  sfx_field(transport->settings, "initial.f"),
                                  sfx_key(transport->seed, SFX_INITIAL_NOISE), start, planes);
    sfx_array_release(&transport->f, planes);
    return status;
}
