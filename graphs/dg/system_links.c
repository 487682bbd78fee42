/* Where each subcell's inflow comes from. */
#include "base/memory.h"
#include "graphs/dg/system.h"
#include "meshes/balance.h"

/* A face of the macrocell in hand. */
struct outside {
    bool open;
    struct sfx_mortar mortar; /* on a boundary, only `here` */
    struct sfx_balance balance;
    int place; /* of its values among the imports; -1 within the group */
};

struct linker {
    struct sfx_system *system;
    struct sfx_flow_meter *meter;
    const struct sfx_space *space;
    int macrocell, first_cell;
    const struct sfx_resolution *resolution;
    struct outside faces[6];

    /* The inflow node in hand. */
    const struct outside *face;
    int node;
};

static const struct outside *open_face(struct linker *linker, int index)
{
    struct outside *face = &linker->faces[index];
    if (face->open)
        return face;
    const struct sfx_borders *borders = linker->system->borders;
    struct sfx_macroface link = sfx_macroface_of(&linker->space->mesh, linker->macrocell, index);
    *face = (struct outside){true, .place = -1};
    if (link.neighbour < 0) {
        face->mortar.here = sfx_face_of(linker->space, linker->macrocell, index);
        face->place = sfx_border_place(&borders->items[0].other, linker->macrocell, index);
        return face;
    }
    sfx_mortar_open(&face->mortar, linker->space, linker->macrocell, index);
    sfx_balance_find(&face->balance, &face->mortar, linker->meter);
    int group = linker->system->domain->groups.group_of[link.neighbour];
    if (group != linker->system->group)
        face->place = sfx_border_place(&borders->items[sfx_border_with(borders, group)].other,
                                       link.neighbour, link.neighbour_face);
    return face;
}

static void close_faces(struct linker *linker)
{
    for (struct outside *face = linker->faces; face < linker->faces + 6; face++) {
        if (face->open) {
            sfx_mortar_close(&face->mortar);
            sfx_balance_release(&face->balance);
        }
        face->open = false;
    }
}

static void add_term(struct linker *linker, struct sfx_system_value from, double weight)
{
    struct sfx_system *system = linker->system;
    SFX_APPEND(system->terms, system->term_count, system->term_capacity) =
        (struct sfx_system_term){weight, from, linker->node};
}

static void add_their_node(void *context, int source, double weight)
{
    struct linker *linker = context;
    const struct outside *face = linker->face;
    int number = sfx_mortar_their_number(&face->mortar, source);
    add_term(linker,
             face->place < 0 ? sfx_system_locate(linker->system, &face->mortar.there, number)
                             : (struct sfx_system_value){SFX_IMPORTED, face->place + number},
             weight);
}

static void add_across_face(struct linker *linker, int index, int subcell)
{
    const struct outside *face = linker->face = open_face(linker, index);
    const struct sfx_mortar *mortar = &face->mortar;
    int number = sfx_face_number(&mortar->here, (struct sfx_site){subcell, linker->node});
    if (mortar->there.count == 0) {
        add_term(linker, (struct sfx_system_value){SFX_IMPORTED, face->place + number}, 1);
        return;
    }
    sfx_mortar_project(mortar, true, number, add_their_node, linker);
    if (!face->balance.first)
        return;
    const int *first = &face->balance.first[sfx_mortar_patch(mortar, true, number)];
    for (int i = first[0]; i < first[1]; i++) {
        const struct sfx_balance_term *term = &face->balance.terms[i];
        if (term->here)
            add_term(linker, sfx_system_locate(linker->system, &mortar->here, term->number),
                     term->weight);
        else
            add_their_node(linker, term->number, term->weight);
    }
}

/* The group's cell beyond one face of a subcell, if its nodes lie the same way; else -1. */
static int aligned_neighbour(const struct linker *linker, int subcell, int face)
{
    const struct sfx_resolution *own = linker->resolution;
    int axis = face / 2, step = face % 2 ? 1 : -1;
    int place = sfx_subcell_place(own, subcell, axis) + step;
    if (place >= 0 && place < own->subcells[axis])
        return linker->first_cell + subcell + step * sfx_subcell_stride(own, axis);

    const struct sfx_groups *groups = &linker->system->domain->groups;
    struct sfx_macroface link = sfx_macroface_of(&linker->space->mesh, linker->macrocell, face);
    if (link.neighbour < 0 || groups->group_of[link.neighbour] != linker->system->group ||
        link.neighbour_face != (face ^ 1) || link.orientation != 0)
        return -1;
    const struct sfx_resolution *other = sfx_resolution_of(linker->space, link.neighbour);
    int cell = linker->system->first_cell[groups->member[link.neighbour]];
    for (int a = 0; a < 3; a++) {
        if (other->degree[a] != own->degree[a] ||
            (a != axis && other->subcells[a] != own->subcells[a]))
            return -1;
        place = a != axis  ? sfx_subcell_place(own, subcell, a)
                : step < 0 ? other->subcells[a] - 1
                           : 0;
        cell += place * sfx_subcell_stride(other, a);
    }
    return cell;
}

/* From a node on one side of a cell to its match in an aligned neighbour. */
static int shift_across(const struct linker *linker, int face)
{
    int span = linker->resolution->degree[face / 2] * sfx_node_stride(linker->resolution, face / 2);
    return face % 2 ? -span : span;
}

static int side_of(const struct linker *linker, int axis, int node)
{
    const struct sfx_resolution *resolution = linker->resolution;
    return node / sfx_node_stride(resolution, axis) % (resolution->degree[axis] + 1) > 0;
}

static int add_gather(struct linker *linker, int subcell, int axis)
{
    struct sfx_system *system = linker->system;
    const struct sfx_system_cell *cell = &system->cells[linker->first_cell + subcell];
    const double *g = sfx_system_column(system, cell, axis);
    int neighbours[2] = {aligned_neighbour(linker, subcell, 2 * axis),
                         aligned_neighbour(linker, subcell, 2 * axis + 1)};
    SFX_APPEND(system->first_term, system->gather_count, system->gather_capacity) =
        system->term_count;
    for (linker->node = 0; linker->node < cell->nodes; linker->node++) {
        if (g[linker->node] == 0)
            continue;
        int side = side_of(linker, axis, linker->node), face = 2 * axis + side;
        struct sfx_system_value match = {neighbours[side],
                                         linker->node + shift_across(linker, face)};
        if (match.cell >= 0)
            add_term(linker, match, 1);
        else
            add_across_face(linker, face, subcell);
    }
    return SFX_FIRST_GATHER - (int)(system->gather_count - 1);
}

/* Bit f is set if anything enters through face f. */
static unsigned inflow_faces(const struct linker *linker, const struct sfx_system_cell *cell)
{
    unsigned faces = 0;
    for (int axis = 0; axis < linker->system->dimension; axis++) {
        const double *g = sfx_system_column(linker->system, cell, axis);
        for (int node = 0; node < cell->nodes; node++)
            if (g[node] != 0)
                faces |= 1U << (2 * axis + side_of(linker, axis, node));
    }
    return faces;
}

static void link_macrocell(struct linker *linker)
{
    unsigned faces = 0;
    for (int subcell = 0; subcell < sfx_subcell_count(linker->resolution); subcell++) {
        struct sfx_system_cell *cell = &linker->system->cells[linker->first_cell + subcell];
        if (subcell == 0 || cell->owns_block)
            faces = inflow_faces(linker, cell);
        for (int axis = 0; axis < 3; axis++) {
            unsigned sides = faces >> 2 * axis & 3;
            int face = 2 * axis + (sides == 2);
            int link = sides == 1 || sides == 2 ? aligned_neighbour(linker, subcell, face) : -1;
            cell->shifts[axis] = (short)(sides ? shift_across(linker, face) : 0);
            cell->links[axis] = link >= 0 ? link
                                : sides   ? add_gather(linker, subcell, axis)
                                          : SFX_NO_LINK;
        }
    }
    close_faces(linker);
}

void sfx_system_link(struct sfx_system *system, struct sfx_flow_meter *meter)
{
    const struct sfx_groups *groups = &system->domain->groups;
    struct linker linker = {system, meter, groups->space};
    FOR_EACH_MACROCELL (macrocell, groups, system->group) {
        linker.macrocell = macrocell;
        linker.first_cell = system->first_cell[groups->member[macrocell]];
        linker.resolution = sfx_resolution_of(groups->space, macrocell);
        link_macrocell(&linker);
    }
    system->first_term = sfx_resize(system->first_term, system->gather_count + 1, sizeof(size_t));
    system->first_term[system->gather_count] = system->term_count;
}
