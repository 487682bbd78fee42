/* A macrocell that is its own periodic neighbour closes its rows into rings. Repeating solves until
 * the error has died would go round a short one many times, so it is solved directly.
 *
 * Let T = B g shift take a cell's solution to its share in the next one's. Stand-ins first solve
 * all but the last cell of a ring of n, as if nothing entered from that one. The last cell takes
 * its inflow from them, and makes up for the rest with (1 - T^n)^-1 B in place of B. Its solution
 * is then exact, and the others follow from it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "codelets/dg/dense.h"
#include "graphs/dg/system.h"

enum {
    LONGEST_CLOSED = 4, /* beyond it, repeats are as cheap as stand-ins */
    LONGEST_SHORT = 15  /* beyond it, few of a ring's cells are repeated */
};

struct sfx_rings sfx_rings_of(const struct sfx_flow *flow, int macrocell)
{
    const struct sfx_macromesh *mesh = &flow->space->mesh;
    struct sfx_rings rings = {0};
    for (int axis = 0; axis < mesh->dimension && sfx_flow_is_uniform(flow, macrocell); axis++) {
        int length = sfx_resolution_of(flow->space, macrocell)->subcells[axis];
        if (length > LONGEST_SHORT)
            continue;
        struct sfx_macroface face = sfx_macroface_of(mesh, macrocell, 2 * axis);
        if (face.neighbour == macrocell && face.neighbour_face == 2 * axis + 1 &&
            face.orientation == 0)
            rings.lengths[axis] = length;
    }
    return rings;
}

/* values = T values. */
static void pass_on(const struct sfx_system *system, const struct sfx_system_cell *cell, int axis,
                    double *values)
{
    const double *g = sfx_system_column(system, cell, axis);
    double right[SFX_MOST_NODES];
    for (int node = 0; node < cell->nodes; node++)
        right[node] = g[node] != 0 ? g[node] * values[node + cell->shifts[axis]] : 0;
    SFX_SIMD(sfx_multiply)
    (sfx_system_column(system, cell, system->dimension), cell->nodes, cell->pitch, right, values);
}

/* Round-off grows by the entries of (1 - T^n)^-1, which count the flow's turns in a step. */
static bool is_accurate(const double *matrix, size_t count)
{
    const double most_turns = 1e6;
    for (size_t i = 0; i < count; i++)
        if (!(fabs(matrix[i]) <= most_turns))
            return false;
    return true;
}

/* Turns the cell's block into that of a ring's last cell. False if the step is too long for that.
 */
static bool close_block(const struct sfx_system *system, const struct sfx_system_cell *cell,
                        int axis, int length)
{
    const double *g = sfx_system_column(system, cell, axis);
    double *matrix = sfx_alloc((size_t)(cell->nodes + 1) * cell->pitch, sizeof *matrix);
    double values[SFX_MOST_NODES];
    for (int j = 0; j < cell->nodes; j++)
        matrix[(size_t)j * cell->pitch + j] = 1;
    for (int inflow = 0; inflow < cell->nodes; inflow++) {
        if (g[inflow] == 0)
            continue;
        int j = inflow + cell->shifts[axis];
        memset(values, 0, cell->nodes * sizeof *values);
        values[j] = 1;
        for (int i = 0; i < length; i++)
            pass_on(system, cell, axis, values);
        for (int node = 0; node < cell->nodes; node++)
            matrix[(size_t)j * cell->pitch + node] -= values[node];
    }
    bool is_regular = SFX_SIMD(sfx_invert)(matrix, cell->nodes, cell->pitch) &&
                      is_accurate(matrix, (size_t)cell->nodes * cell->pitch);
    for (int j = 0; j < cell->nodes && is_regular; j++) {
        double *column = sfx_system_column(system, cell, system->dimension + j);
        SFX_SIMD(sfx_multiply)(matrix, cell->nodes, cell->pitch, column, values);
        memcpy(column, values, cell->nodes * sizeof *column);
    }
    free(matrix);
    return is_regular;
}

/* The block that follows a shared one, for the last cells of its rings. */
static unsigned closing_block(const struct sfx_system *system, const struct sfx_system_cell *cell)
{
    return cell->block + (unsigned)sfx_system_lines(system->dimension, cell->nodes, cell->pitch);
}

/* The axis whose rings of several cells are closed, or -1. If the flow went round short ones along
 * another axis too, the stand-ins would be repeated for those. */
static int closed_axis(struct sfx_rings rings, const struct sfx_system_cell *cell)
{
    int found = -1, count = 0;
    for (int axis = 0; axis < 3; axis++)
        if (rings.lengths[axis] > 1 && cell->links[axis] >= 0) {
            found = axis;
            count++;
        }
    return count == 1 && rings.lengths[found] <= LONGEST_CLOSED ? found : -1;
}

static bool close_blocks(const struct sfx_system *system, struct sfx_system_cell cell,
                         struct sfx_rings rings)
{
    bool is_regular = true;
    for (int axis = 0; axis < 3; axis++)
        if (rings.lengths[axis] == 1 && cell.links[axis] >= 0)
            is_regular &= close_block(system, &cell, axis, 1);
    const double *plain = sfx_system_column(system, &cell, 0);
    cell.block = closing_block(system, &cell);
    double *closing = sfx_system_column(system, &cell, 0);
    memcpy(closing, plain, (closing - plain) * sizeof *plain);
    int axis = closed_axis(rings, &cell);
    return is_regular && (axis < 0 || close_block(system, &cell, axis, rings.lengths[axis]));
}

/* Returns the stand-in for a cell, behind those for `count` - 1 more upwind of it. */
static int add_stand_ins(struct sfx_system *system, int number, int axis, int count)
{
    struct sfx_system_cell cell = system->cells[number];
    cell.links[axis] =
        count > 1 ? add_stand_ins(system, cell.links[axis], axis, count - 1) : SFX_NO_LINK;
    cell.node = system->node_count;
    cell.twin = number;
    cell.owns_block = false;
    system->node_count += cell.nodes;
    system->cells[number].twin = system->cell_count;
    system->cells[system->cell_count] = cell;
    return system->cell_count++;
}

static bool close_macrocell(struct sfx_system *system, int macrocell, struct sfx_rings rings)
{
    const struct sfx_resolution *resolution = sfx_resolution_of(&system->domain->space, macrocell);
    int first = system->first_cell[system->domain->groups.member[macrocell]];
    struct sfx_system_cell *cells = &system->cells[first];
    if (cells->owns_block && !close_blocks(system, *cells, rings))
        return false;
    int axis = closed_axis(rings, cells);
    for (int index = 0; index < sfx_subcell_count(resolution); index++) {
        cells[index].closed_axes = axis < 0 ? 0 : 1 << axis;
        for (int a = 0; a < 3; a++)
            if (cells[index].links[a] == first + index)
                cells[index].links[a] = SFX_NO_LINK;
    }
    for (int index = 0; index < sfx_subcell_count(resolution) && axis >= 0; index++) {
        struct sfx_system_cell *cell = &cells[index];
        int length = rings.lengths[axis], last = cell->shifts[axis] > 0 ? length - 1 : 0;
        if (sfx_subcell_place(resolution, index, axis) != last)
            continue;
        cell->links[axis] = add_stand_ins(system, cell->links[axis], axis, length - 1);
        cell->block = closing_block(system, cell);
    }
    return true;
}

int sfx_system_close_rings(struct sfx_system *system, const struct sfx_flow *flow)
{
    FOR_EACH_MACROCELL (macrocell, &system->domain->groups, system->group) {
        struct sfx_rings rings = sfx_rings_of(flow, macrocell);
        if (sfx_has_rings(rings) && !close_macrocell(system, macrocell, rings))
            return sfx_fail(SFX_BAD_INPUT,
                            "the flow goes round a cycle so often in one step that the "
                            "sweep does not settle; take a shorter step");
    }
    return SFX_OK;
}
