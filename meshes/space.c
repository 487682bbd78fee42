#include "meshes/space.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

/* Leaves an int room for padding. */
static const double most_nodes = 2e9;

static void find_bounds(struct sfx_space *space)
{
    const struct sfx_macromesh *mesh = &space->mesh;
    for (int axis = 0; axis < 3; axis++)
        space->low[axis] = space->high[axis] = sfx_macrocell_centre(mesh, 0, axis);
    for (int cell = 0; cell < mesh->cell_count; cell++) {
        double(*points)[3] = sfx_macromesh_points(mesh, cell);
        for (int p = 0; p < sfx_macrocell_point_count(mesh->dimension); p++)
            for (int axis = 0; axis < 3; axis++) {
                space->low[axis] = SFX_MIN(space->low[axis], points[p][axis]);
                space->high[axis] = SFX_MAX(space->high[axis], points[p][axis]);
            }
    }
}

int sfx_space_number(struct sfx_space *space)
{
    int count = space->mesh.cell_count;
    space->first_node = sfx_alloc(count + 1, sizeof(int));
    double nodes = 0;
    for (int cell = 0; cell < count; cell++) {
        const struct sfx_resolution *resolution = sfx_resolution_of(space, cell);
        const int *subcells = resolution->subcells;
        nodes += (double)subcells[0] * subcells[1] * subcells[2] * sfx_subcell_nodes(resolution);
        space->first_node[cell + 1] = (int)fmin(nodes, most_nodes);
    }
    if (nodes > most_nodes)
        return sfx_fail(SFX_BAD_INPUT, "the mesh has %.3g nodes; the limit is %.0g", nodes,
                        most_nodes);
    find_bounds(space);
    return SFX_OK;
}

void sfx_space_release(struct sfx_space *space)
{
    if (space->given) {
        sfx_space_release(space->given);
        free(space->given);
        free(space->mesh.stored);
        free(space->mesh.points);
    } else {
        sfx_macromesh_release(&space->mesh);
    }
    free(space->runs);
    free(space->resolutions);
    free(space->first_node);
    *space = (struct sfx_space){0};
}

int sfx_node_run_holding(const struct sfx_space *space, int node)
{
    int low = 0, high = sfx_node_run_count(space);
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (sfx_node_run_of(space, middle).first <= node)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void sfx_space_add_run(struct sfx_space *space, int macrocell, int offset, int count)
{
    struct sfx_node_run last =
        space->run_count > 0 ? space->runs[space->run_count - 1] : (struct sfx_node_run){0};
    SFX_APPEND(space->runs, space->run_count, space->run_capacity) =
        (struct sfx_node_run){macrocell, offset, last.first + last.count, count};
}

int sfx_block_place(const struct sfx_space *space, int block, int place[3])
{
    for (int axis = 0; axis < 3; axis++) {
        place[axis] = block % space->blocks[axis];
        block /= space->blocks[axis];
    }
    return block;
}

struct sfx_subcell sfx_given_subcell(const struct sfx_space *space, struct sfx_subcell subcell)
{
    if (!space->given)
        return subcell;
    int place[3];
    struct sfx_subcell given = {sfx_block_place(space, subcell.macrocell, place)};
    const struct sfx_resolution *part = sfx_resolution_of(space, subcell.macrocell);
    const struct sfx_resolution *whole = sfx_resolution_of(space->given, given.macrocell);
    for (int axis = 0; axis < 3; axis++)
        given.index +=
            (place[axis] * part->subcells[axis] + sfx_subcell_place(part, subcell.index, axis)) *
            sfx_subcell_stride(whole, axis);
    return given;
}

int sfx_global_node(const struct sfx_space *space, struct sfx_subcell subcell)
{
    struct sfx_subcell given = sfx_given_subcell(space, subcell);
    return sfx_given_space(space)->first_node[given.macrocell] +
           given.index * sfx_subcell_nodes(sfx_resolution_of(space, subcell.macrocell));
}

double sfx_space_smallest_gap(const struct sfx_space *space)
{
    space = sfx_given_space(space);
    const struct sfx_macromesh *mesh = &space->mesh;
    double squared = INFINITY;
    for (int cell = 0; cell < mesh->cell_count; cell++) {
        const struct sfx_resolution *resolution = sfx_resolution_of(space, cell);
        double(*points)[3] = sfx_macromesh_points(mesh, cell);
        for (int axis = 0, stride = 1; axis < mesh->dimension; axis++, stride *= 3) {
            double share =
                2 * sfx_lobatto(resolution->degree[axis])->x[1] / resolution->subcells[axis];
            for (int p = 0; p < sfx_macrocell_point_count(mesh->dimension); p++) {
                if (p / stride % 3 == 2)
                    continue;
                double sum = 0;
                for (int i = 0; i < 3; i++)
                    sum += pow(share * (points[p + stride][i] - points[p][i]), 2);
                squared = SFX_MIN(squared, sum);
            }
        }
    }
    return sqrt(squared);
}

struct sfx_point sfx_space_point(const struct sfx_space *space, const double position[3])
{
    int up = space->mesh.dimension - 1;
    return (struct sfx_point){
        .x = position[0],
        .y = position[1],
        .z = position[2],
        .h = position[up] - space->low[up],
        .lx = space->high[0] - space->low[0],
        .ly = space->high[1] - space->low[1],
        .lz = space->high[2] - space->low[2],
    };
}
