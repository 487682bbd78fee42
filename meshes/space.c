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
    sfx_macromesh_release(&space->mesh);
    free(space->resolutions);
    free(space->first_node);
    *space = (struct sfx_space){0};
}

double sfx_space_smallest_gap(const struct sfx_space *space)
{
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
