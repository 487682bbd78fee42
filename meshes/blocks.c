#include "meshes/blocks.h"

#include <math.h>

#include "base/divisor.h"
#include "base/memory.h"
#include "base/portable.h"

enum {
    ENOUGH_MACROCELLS = 128,
    WANTED_BLOCKS = 512,
    LEAST_BLOCK_NODES = 8192 /* on average; a task of fewer would be too short */
};

/* Above 1. */
static int least_divisor(int number)
{
    int divisor = 2;
    while (number % divisor != 0)
        divisor++;
    return divisor;
}

/* Whether each axis of a macrocell runs along the same one of its neighbours, as in a box. */
static bool axes_agree(const struct sfx_macromesh *mesh)
{
    for (int cell = 0; cell < mesh->cell_count; cell++)
        for (int f = 0; f < 2 * mesh->dimension; f++) {
            struct sfx_macroface face = sfx_macroface_of(mesh, cell, f);
            if (face.neighbour >= 0 &&
                (face.neighbour_face / 2 != f / 2 || face.orientation & SFX_FACE_SWAP))
                return false;
        }
    return true;
}

/* The most blocks along an axis that every macrocell can be cut into, or along all if `axis` is -1.
 */
static int finest_cut(const struct sfx_space *space, int axis)
{
    int most = 0;
    for (int region = 0; region < space->mesh.region_count; region++)
        for (int a = 0; a < SFX_MIN(space->mesh.dimension, 3); a++)
            if (axis < 0 || a == axis)
                most = sfx_common_divisor(most, space->resolutions[region].subcells[a]);
    return most;
}

/* Blocks must meet face to face, so all macrocells are cut alike. Each further cut goes across the
 * longest side that allows one. Returns the count of a macrocell's blocks. */
static int choose_blocks(const struct sfx_space *space, int blocks[3])
{
    bool by_axis = axes_agree(&space->mesh);
    int dimension = SFX_MIN(space->mesh.dimension, 3), count = 1;
    double most = (double)sfx_space_nodes(space) / space->mesh.cell_count / LEAST_BLOCK_NODES;
    blocks[0] = blocks[1] = blocks[2] = 1;
    while (count * space->mesh.cell_count < WANTED_BLOCKS) {
        int chosen = -1, longest = 1;
        for (int axis = dimension - 1; axis >= 0; axis--) {
            int side = finest_cut(space, by_axis ? axis : -1) / blocks[axis];
            if (side > longest &&
                count * pow(least_divisor(side), by_axis ? 1 : dimension) <= most) {
                chosen = axis;
                longest = side;
            }
        }
        if (chosen < 0)
            break;
        for (int axis = 0; axis < dimension; axis++)
            blocks[axis] *= axis == chosen || !by_axis ? least_divisor(longest) : 1;
        count = blocks[0] * blocks[1] * blocks[2];
    }
    return count;
}

int sfx_block_holding(const struct sfx_space *space, int macrocell, double reference[3])
{
    if (!space->given)
        return macrocell;
    int place[3];
    for (int axis = 0; axis < 3; axis++) {
        reference[axis] *= space->blocks[axis];
        place[axis] = SFX_MIN((int)reference[axis], space->blocks[axis] - 1);
        reference[axis] -= place[axis];
    }
    return sfx_block_at(space, macrocell, place);
}

static struct sfx_macroface link_block(const struct sfx_space *space, int macrocell,
                                       const int place[3], int face)
{
    const int *blocks = space->blocks;
    int axis = face / 2, next[3] = {place[0], place[1], place[2]};
    next[axis] += face % 2 ? 1 : -1;
    if (next[axis] >= 0 && next[axis] < blocks[axis])
        return (struct sfx_macroface){sfx_block_at(space, macrocell, next), -1, face ^ 1};
    struct sfx_macroface link = sfx_macroface_of(&space->given->mesh, macrocell, face);
    if (link.neighbour < 0)
        return link;
    int first = axis == 0 ? 1 : 0, second = axis == 2 ? 1 : 2;
    double middle[2] = {(place[first] + 0.5) / blocks[first],
                        (place[second] + 0.5) / blocks[second]};
    double across[2], reference[3];
    sfx_macroface_across(link.orientation, middle, across);
    sfx_macroface_reference(link.neighbour_face, across, reference);
    link.neighbour = sfx_block_holding(space, link.neighbour, reference);
    return link;
}

static void make_block(struct sfx_space *space, int block)
{
    const struct sfx_macromesh *given = &space->given->mesh;
    int place[3], macrocell = sfx_block_place(space, block, place);
    struct sfx_macrocell *cell = &space->mesh.stored[block];
    *cell = (struct sfx_macrocell){sfx_macrocell_element(given, macrocell),
                                   sfx_macrocell_region(given, macrocell),
                                   sfx_macrocell_is_affine(given, macrocell)};
    for (int face = 0; face < 2 * given->dimension; face++)
        cell->faces[face] = link_block(space, macrocell, place, face);
    double(*points)[3] = sfx_macromesh_points(&space->mesh, block);
    for (int p = 0; p < sfx_macrocell_point_count(given->dimension); p++) {
        int halves[3] = {p % 3, p / 3 % 3, p / 9};
        double reference[3];
        for (int axis = 0; axis < 3; axis++)
            reference[axis] = (place[axis] + 0.5 * halves[axis]) / space->blocks[axis];
        sfx_macromesh_map(given, macrocell, reference, points[p]);
    }
}

/* A line of a macrocell's subcells passes through a line of its blocks. */
static void add_runs(struct sfx_space *space, int macrocell)
{
    const struct sfx_resolution *resolution =
        sfx_resolution_of(space, sfx_block_at(space, macrocell, (int[3]){0}));
    const int *sides = resolution->subcells, *blocks = space->blocks;
    int line = sides[0] * sfx_subcell_nodes(resolution);
    for (int z = 0; z < blocks[2] * sides[2]; z++)
        for (int y = 0; y < blocks[1] * sides[1]; y++)
            for (int x = 0; x < blocks[0]; x++)
                sfx_space_add_run(
                    space, sfx_block_at(space, macrocell, (int[]){x, y / sides[1], z / sides[2]}),
                    (z % sides[2] * sides[1] + y % sides[1]) * line, line);
}

static void make_mesh(struct sfx_space *space, int count)
{
    struct sfx_macromesh *mesh = &space->mesh;
    mesh->cell_count = count;
    mesh->box = (struct sfx_regular_box){0};
    mesh->stored = sfx_alloc(count, sizeof *mesh->stored);
    mesh->points =
        sfx_alloc((size_t)count * sfx_macrocell_point_count(mesh->dimension), sizeof *mesh->points);
    for (int block = 0; block < count; block++)
        make_block(space, block);
}

void sfx_space_cut_blocks(struct sfx_space *space)
{
    int count =
        space->mesh.cell_count < ENOUGH_MACROCELLS ? choose_blocks(space, space->blocks) : 1;
    if (count == 1)
        return;
    struct sfx_space *given = sfx_alloc(1, sizeof *given);
    *given = *space;
    space->given = given;
    make_mesh(space, count * given->mesh.cell_count);
    space->resolutions = sfx_alloc(given->mesh.region_count, sizeof *space->resolutions);
    for (int region = 0; region < given->mesh.region_count; region++) {
        space->resolutions[region] = given->resolutions[region];
        for (int axis = 0; axis < 3; axis++)
            space->resolutions[region].subcells[axis] /= space->blocks[axis];
    }
    space->first_node = sfx_alloc(space->mesh.cell_count + 1, sizeof(int));
    for (int block = 0; block < space->mesh.cell_count; block++) {
        const struct sfx_resolution *resolution = sfx_resolution_of(space, block);
        space->first_node[block + 1] = space->first_node[block] + sfx_subcell_count(resolution) *
                                                                      sfx_subcell_nodes(resolution);
    }
    for (int macrocell = 0; macrocell < given->mesh.cell_count; macrocell++)
        add_runs(space, macrocell);
}
