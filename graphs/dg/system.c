#include "graphs/dg/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "meshes/tuple_table.h"

/* In a uniform flow a block depends only on the degrees, the rings, and how many subcells the flow
 * crosses along each axis in unit time. Rates that agree to twelve digits count as equal. */
static struct sfx_tuple block_key(const struct sfx_flow *flow, int macrocell,
                                  struct sfx_rings rings)
{
    const struct sfx_resolution *resolution = sfx_resolution_of(flow->space, macrocell);
    double rows[3][3], rates[3], largest = 0;
    double volume =
        sfx_macromesh_jacobian(&flow->space->mesh, macrocell, (double[]){0.5, 0.5, 0.5}, rows);
    for (int axis = 0; axis < 3; axis++) {
        int b = (axis + 1) % 3, c = (axis + 2) % 3;
        double normal[3], flux = 0;
        sfx_cross((double[]){rows[0][b], rows[1][b], rows[2][b]},
                  (double[]){rows[0][c], rows[1][c], rows[2][c]}, normal);
        for (int i = 0; i < 3; i++)
            flux += normal[i] * flow->velocity[i];
        rates[axis] = flux * resolution->subcells[axis] / volume;
        largest = fmax(largest, fabs(rates[axis]));
    }
    int exponent;
    frexp(1.1 * largest, &exponent); /* not at a power of two, where round-off would decide */
    uint64_t hashes[2] = {exponent, ~(uint64_t)exponent};
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 2; i++)
            hashes[i] =
                sfx_key(sfx_key(hashes[i], resolution->degree[axis] + 16 * rings.lengths[axis]),
                        llrint(ldexp(rates[axis], 40 - exponent)));
    struct sfx_tuple key;
    memcpy(&key, hashes, sizeof key);
    return key;
}

/* Leaves room for fewer stand-ins than there are subcells on rings. */
static void count_cells(struct sfx_system *system, const struct sfx_flow *flow)
{
    const struct sfx_groups *groups = &system->domain->groups;
    int member = 0, on_rings = 0;
    system->first_cell =
        sfx_alloc(groups->first[system->group + 1] - groups->first[system->group] + 1, sizeof(int));
    FOR_EACH_MACROCELL (cell, groups, system->group) {
        const struct sfx_resolution *resolution = sfx_resolution_of(groups->space, cell);
        system->first_cell[++member] = system->cell_count += sfx_subcell_count(resolution);
        system->largest_cell = SFX_MAX(system->largest_cell, sfx_subcell_nodes(resolution));
        on_rings += sfx_has_rings(sfx_rings_of(flow, cell)) ? sfx_subcell_count(resolution) : 0;
    }
    system->subcell_count = system->cell_count;
    system->node_count = groups->nodes[system->group];
    system->cells = sfx_alloc((size_t)system->cell_count + on_rings, sizeof *system->cells);
}

/* Shared blocks stay in the cache, so their columns are aligned; the others are packed. */
static void lay_out(struct sfx_system *system, const struct sfx_flow *flow)
{
    const struct sfx_groups *groups = &system->domain->groups;
    count_cells(system, flow);
    struct sfx_tuple_table owners =
        sfx_tuple_table_make(groups->first[system->group + 1] - groups->first[system->group]);
    size_t lines = 0;
    int number = 0;
    FOR_EACH_MACROCELL (macrocell, groups, system->group) {
        const struct sfx_resolution *resolution = sfx_resolution_of(groups->space, macrocell);
        bool uniform = sfx_flow_is_uniform(flow, macrocell);
        int nodes = sfx_subcell_nodes(resolution);
        int pitch = uniform ? SFX_ROUND_UP(nodes, SFX_SWEEP_LINE) : nodes;
        struct sfx_rings rings = sfx_rings_of(flow, macrocell);
        size_t own_lines =
            (1 + sfx_has_rings(rings)) * sfx_system_lines(system->dimension, nodes, pitch);
        int owner =
            uniform ? sfx_tuple_table_add(&owners, block_key(flow, macrocell, rings), number) : -1;
        for (int index = 0; index < sfx_subcell_count(resolution); index++, number++) {
            system->cells[number] = (struct sfx_system_cell){
                .node = groups->offset[macrocell] + index * nodes,
                .block = owner < 0 ? (unsigned)lines : system->cells[owner].block,
                .nodes = (short)nodes,
                .pitch = (short)pitch,
                .owns_block = owner < 0};
            lines += owner < 0 ? own_lines : 0;
            owner = uniform && owner < 0 ? number : owner;
        }
    }
    system->block_bytes = (lines + 1) * SFX_SWEEP_LINE * sizeof(double); /* vectors overshoot */
    sfx_tuple_table_release(&owners);
}

struct assembly {
    struct sfx_system *systems;
    const struct sfx_domain *domain;
    const struct sfx_flow *flow;
    double tau;
    bool inverted;
    struct sfx_flow_meter meter; /* in each thread's own copy */
};

static int lay_out_systems(void *context, int part, int parts)
{
    const struct assembly *assembly = context;
    const struct sfx_domain *domain = assembly->domain;
    for (int tile = part; tile < domain->tiling->local; tile += parts) {
        assembly->systems[tile] =
            (struct sfx_system){domain, &domain->borders[tile], sfx_domain_group(domain, tile),
                                domain->space.mesh.dimension};
        lay_out(&assembly->systems[tile], assembly->flow);
    }
    return SFX_OK;
}

struct sfx_system *sfx_systems_lay_out(const struct sfx_domain *domain, const struct sfx_flow *flow)
{
    struct sfx_system *systems = sfx_alloc(domain->tiling->local, sizeof *systems);
    sfx_parallel(sfx_domain_threads(domain), lay_out_systems,
                 &(struct assembly){systems, domain, flow});
    return systems;
}

static int fill_block(void *context, struct sfx_local_subcell place)
{
    struct assembly *assembly = context;
    const struct sfx_system *system = &assembly->systems[place.tile];
    if (!system->cells[place.number].owns_block ||
        sfx_system_fill_block(system, &assembly->meter, place, assembly->tau, assembly->inverted))
        return assembly->meter.status;
    return sfx_fail(SFX_BAD_INPUT,
                    "the equations of element %ld are singular; take a shorter time step",
                    sfx_macrocell_element(&assembly->domain->space.mesh, place.subcell.macrocell));
}

static int fill_blocks(void *context, int part, int parts)
{
    struct assembly own = *(const struct assembly *)context;
    own.meter = sfx_flow_meter_open(own.flow);
    int status = sfx_domain_visit(own.domain, part, parts, fill_block, &own);
    sfx_flow_meter_close(&own.meter);
    return status;
}

static int link_systems(void *context, int part, int parts)
{
    const struct assembly *assembly = context;
    struct sfx_flow_meter meter = sfx_flow_meter_open(assembly->flow);
    for (int tile = part; tile < assembly->domain->tiling->local && !meter.status; tile += parts) {
        sfx_system_link(&assembly->systems[tile], &meter);
        if (assembly->inverted && !meter.status)
            meter.status = sfx_system_close_rings(&assembly->systems[tile], assembly->flow);
    }
    return sfx_flow_meter_close(&meter);
}

int sfx_systems_assemble(struct sfx_system *systems, const struct sfx_domain *domain,
                         const struct sfx_flow *flow, double tau, bool inverted)
{
    const size_t line = SFX_SWEEP_LINE * sizeof(double);
    FOR_EACH_TILE (tile, domain->tiling)
        memset((char *)systems[tile].blocks + systems[tile].block_bytes - line, 0, line);
    struct assembly assembly = {systems, domain, flow, tau, inverted};
    SFX_TRY(sfx_parallel(domain->cores, fill_blocks, &assembly));
    return sfx_parallel(sfx_domain_threads(domain), link_systems, &assembly);
}

void sfx_systems_release(struct sfx_system *systems, const struct sfx_domain *domain)
{
    FOR_EACH_TILE (tile, domain->tiling) {
        free(systems[tile].first_cell);
        free(systems[tile].cells);
        free(systems[tile].first_term);
        free(systems[tile].terms);
    }
    free(systems);
}

struct sfx_system_value sfx_system_locate(const struct sfx_system *system,
                                          const struct sfx_face *face, int number)
{
    struct sfx_site site = sfx_face_site(face, number);
    int member = system->domain->groups.member[face->macrocell];
    return (struct sfx_system_value){system->first_cell[member] + site.subcell, site.node};
}

struct sfx_system_value *sfx_system_exports(const struct sfx_system *system, int border)
{
    const struct sfx_border_side *side = &system->borders->items[border].own;
    struct sfx_system_value *values = sfx_alloc(side->count, sizeof *values);
    for (const struct sfx_border_face *f = side->faces; f < side->faces + side->face_count; f++) {
        struct sfx_face face = sfx_face_of(&system->domain->space, f->macrocell, f->index);
        for (int number = 0; number < face.count; number++)
            values[f->first + number] = sfx_system_locate(system, &face, number);
    }
    return values;
}
