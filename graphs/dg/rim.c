#include "graphs/dg/rim.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "graphs/dg/configure.h"
#include "graphs/runtime/runtime.h"
#include "meshes/blocks.h"
#include "meshes/flow.h"

static void survey_face(const struct sfx_domain *domain, struct sfx_border_face place,
                        struct sfx_rim_node *nodes)
{
    const struct sfx_space *space = &domain->space;
    struct sfx_face face = sfx_face_of(space, place.macrocell, place.index);
    double *fluxes = sfx_alloc(face.count, sizeof *fluxes), points[SFX_MOST_NODES][3];
    for (int number = 0, located = -1; number < face.count; number++) {
        struct sfx_site site = sfx_face_site(&face, number);
        int node = site.subcell * sfx_subcell_nodes(face.resolution) + site.node;
        struct sfx_subcell subcell = {place.macrocell, site.subcell};
        if (located != site.subcell)
            sfx_subcell_points(space, subcell, points);
        located = site.subcell;
        nodes[number] = (struct sfx_rim_node){
            .boundary = sfx_macroface_of(&space->mesh, place.macrocell, place.index).boundary,
            .node = domain->groups.offset[place.macrocell] + node,
            .global = sfx_global_node(space, subcell) + site.node};
        memcpy(nodes[number].position, points[site.node], sizeof *points);
    }
    for (int axis = 0; axis < SFX_MIN(space->mesh.dimension, 3); axis++) {
        struct sfx_flow along = {space};
        along.velocity[axis] = 1;
        sfx_flow_through_face(&(struct sfx_flow_meter){&along}, &face, fluxes);
        for (int number = 0; number < face.count; number++)
            nodes[number].normal[axis] = fluxes[number];
    }
    free(fluxes);
}

static int survey(void *context, int part, int parts)
{
    const struct sfx_rim *rim = context;
    FOR_EACH_TILE (tile, rim->domain->tiling) {
        const struct sfx_border_side *side = &rim->domain->borders[tile].items[0].own;
        for (int i = part; i < side->face_count; i += parts)
            survey_face(rim->domain, side->faces[i], rim->nodes[tile] + side->faces[i].first);
    }
    return SFX_OK;
}

static int count_nodes(const void *space, int macrocell)
{
    return sfx_boundary_nodes(space, macrocell);
}

/* Among the boundary nodes of a macrocell. */
static int first_of_face(const struct sfx_space *space, int macrocell, int index)
{
    int first = 0;
    for (int before = 0; before < index; before++)
        if (sfx_macroface_of(&space->mesh, macrocell, before).neighbour < 0)
            first += sfx_face_of(space, macrocell, before).count;
    return first;
}

/* Keeps the order of a given macrocell's face, whose lines pass through several blocks. */
static void add_runs(struct sfx_rim *rim, int macrocell, int index)
{
    const struct sfx_space *space = &rim->domain->space;
    int place[3] = {0};
    place[index / 2] = index % 2 * (space->blocks[index / 2] - 1);
    struct sfx_face face = sfx_face_of(space, sfx_block_at(space, macrocell, place), index);
    for (int line = 0; line < space->blocks[face.axes[1]] * face.length[1]; line++)
        for (int along = 0; along < space->blocks[face.axes[0]]; along++) {
            place[face.axes[0]] = along;
            place[face.axes[1]] = line / face.length[1];
            int block = sfx_block_at(space, macrocell, place);
            sfx_space_add_run(&rim->subset.space, block,
                              first_of_face(space, block, index) +
                                  line % face.length[1] * face.length[0],
                              face.length[0]);
        }
}

void sfx_rim_create(struct sfx_rim *rim, const struct sfx_domain *domain)
{
    *rim =
        (struct sfx_rim){domain, sfx_alloc(domain->tiling->local, sizeof(struct sfx_rim_node *))};
    sfx_subset_create(&rim->subset, domain, count_nodes, &domain->space);
    const struct sfx_space *given = domain->space.given;
    for (int cell = 0; given && cell < given->mesh.cell_count; cell++)
        for (int face = 0; face < 2 * given->mesh.dimension; face++)
            if (sfx_macroface_of(&given->mesh, cell, face).neighbour < 0)
                add_runs(rim, cell, face);
    FOR_EACH_TILE (tile, domain->tiling)
        rim->nodes[tile] = sfx_alloc(sfx_rim_count(rim, tile), sizeof(struct sfx_rim_node));
    sfx_runtime_on_host(survey, rim);
}

void sfx_rim_destroy(struct sfx_rim *rim)
{
    FOR_EACH_TILE (tile, &rim->subset.tiling)
        free(rim->nodes[tile]);
    free(rim->nodes);
    sfx_subset_destroy(&rim->subset);
}

void sfx_rim_read(struct sfx_rim_formulas *given, const struct sfx_settings *settings,
                  const struct sfx_space *space, const struct sfx_quantity *fields, int count)
{
    *given = (struct sfx_rim_formulas){
        count, sfx_alloc((size_t)space->mesh.boundary_count * count, sizeof(void *)),
        .noise_key = sfx_key(sfx_integer(settings, "seed"), SFX_BOUNDARY_NOISE)};
    for (int i = 0; i < space->mesh.boundary_count * count; i++) {
        struct sfx_path path =
            sfx_dg_boundary_path(settings, space, i / count, fields[i % count].name);
        given->formulas[i] = sfx_has(settings, path.text) ? sfx_field(settings, path.text) : NULL;
        given->vary |= given->formulas[i] && sfx_formula_uses(given->formulas[i]) & SFX_USES_T;
    }
}

struct sampling {
    const struct sfx_rim *rim;
    const struct sfx_rim_formulas *given;
    struct sfx_moments moments;
    double **planes; /* by tile */
};

static int sample_node(const struct sampling *sampling, int tile, size_t index,
                       struct sfx_evaluator **evaluators)
{
    const struct sfx_rim_formulas *given = sampling->given;
    const struct sfx_rim_node *node = &sampling->rim->nodes[tile][index];
    size_t count = sfx_rim_count(sampling->rim, tile), stride = count * given->fields;
    struct sfx_point point = sfx_space_point(&sampling->rim->subset.space, node->position);
    for (int field = 0; field < given->fields; field++) {
        int entry = node->boundary * given->fields + field;
        double *values = sampling->planes[tile] + field * count + index;
        if (node->boundary < 0 || !given->formulas[entry]) {
            for (int i = 0; i < sfx_moment_values(sampling->moments); i++)
                values[i * stride] = given->defaults[field];
            continue;
        }
        if (!evaluators[entry])
            evaluators[entry] = sfx_evaluator_create(given->formulas[entry]);
        point.noise = sfx_noise(given->noise_key + field, node->global);
        SFX_TRY(sfx_sample_point(evaluators[entry], &point, sampling->moments, values, stride));
    }
    return SFX_OK;
}

static int sample_part(void *context, int part, int parts)
{
    const struct sampling *sampling = context;
    int entries = sampling->rim->subset.space.mesh.boundary_count * sampling->given->fields,
        status = SFX_OK;
    struct sfx_evaluator **evaluators = sfx_alloc(entries, sizeof(void *));
    FOR_EACH_TILE (tile, &sampling->rim->subset.tiling) {
        size_t count = sfx_rim_count(sampling->rim, tile);
        for (size_t i = count * part / parts; i < count * (part + 1) / parts && !status; i++)
            status = sample_node(sampling, tile, i, evaluators);
    }
    for (int entry = 0; entry < entries; entry++)
        sfx_evaluator_destroy(evaluators[entry]);
    free(evaluators);
    return status;
}

int sfx_rim_sample(const struct sfx_rim *rim, const struct sfx_rim_formulas *given,
                   struct sfx_moments moments, starpu_data_handle_t **handles)
{
    starpu_data_handle_t *made = *handles =
        sfx_alloc(rim->subset.tiling.local, sizeof(starpu_data_handle_t));
    struct sampling sampling = {rim, given, moments,
                                sfx_alloc(rim->subset.tiling.local, sizeof(double *))};
    FOR_EACH_TILE (tile, &rim->subset.tiling) {
        size_t values =
            (size_t)sfx_rim_count(rim, tile) * given->fields * sfx_moment_values(moments);
        made[tile] = values > 0 ? sfx_handle_create(values * sizeof(double)) : NULL;
        sampling.planes[tile] = values > 0 ? sfx_handle_acquire(made[tile], STARPU_W) : NULL;
    }
    int status = sfx_runtime_on_host(sample_part, &sampling);
    FOR_EACH_TILE (tile, &rim->subset.tiling)
        if (made[tile])
            starpu_data_release(made[tile]);
    free(sampling.planes);
    return status;
}
