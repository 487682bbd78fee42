/* Recursive bisection along the longest axis. A macrocell never goes to an earlier half than one
 * that it depends on. */
#include "meshes/groups.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    KEY_STEPS = 1000000, /* along the axis of a cut */
    DIGIT_BITS = 11      /* two digits hold any key */
};

/* What is known of a macrocell. */
struct item {
    double centre[3];
    int turn;   /* its place in the upwind order */
    int bundle; /* equal for those that should stay together */
};

/* Macrocells, in upwind order. */
struct part {
    int *macrocells;
    int count;
};

struct bisection {
    struct sfx_groups *groups;
    const struct sfx_graph *upwind;
    struct item *items;  /* by macrocell */
    unsigned *keys;      /* likewise */
    int *sorted, *spare; /* room for the part in hand */
};

static int nodes_of(const struct sfx_space *space, int macrocell)
{
    return space->first_node[macrocell + 1] - space->first_node[macrocell];
}

/* Of equally long axes the last, whose halves lie together in memory. */
static int longest_axis(const struct bisection *bisection, struct part part, double *length)
{
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < part.count; i++)
        for (int axis = 0; axis < 3; axis++) {
            double centre = bisection->items[part.macrocells[i]].centre[axis];
            low[axis] = SFX_MIN(low[axis], centre);
            high[axis] = SFX_MAX(high[axis], centre);
        }
    int longest = 0;
    *length = 0;
    for (int axis = 0; axis < 3; axis++)
        if (high[axis] - low[axis] > 0.999 * *length) {
            longest = axis;
            *length = high[axis] - low[axis];
        }
    return longest;
}

static double drift_along(const struct bisection *bisection, struct part part, int axis)
{
    const struct item *items = bisection->items;
    double drift = 0;
    for (int i = 0; i < part.count; i++)
        FOR_EACH_EDGE (edge, bisection->upwind, part.macrocells[i])
            drift += edge->weight *
                     (items[part.macrocells[i]].centre[axis] - items[edge->vertex].centre[axis]);
    return drift;
}

/* The largest key among the macrocells of the same part that one waits for. */
static unsigned upstream_key(const struct bisection *bisection, int macrocell)
{
    const int *part = bisection->groups->group_of;
    const struct item *own = &bisection->items[macrocell];
    unsigned key = 0;
    FOR_EACH_EDGE (edge, bisection->upwind, macrocell) {
        const struct item *other = &bisection->items[edge->vertex];
        if (part[edge->vertex] == part[macrocell] && other->turn < own->turn &&
            other->bundle != own->bundle)
            key = SFX_MAX(key, bisection->keys[edge->vertex]);
    }
    return key;
}

/* Keys are rounded, so that a layer of a box stays in its upwind order. */
static void find_keys(struct bisection *bisection, struct part part)
{
    double length;
    int axis = longest_axis(bisection, part, &length);
    double scale =
        copysign(length > 0 ? KEY_STEPS / length : 0, drift_along(bisection, part, axis));
    double origin = bisection->items[part.macrocells[0]].centre[axis];
    for (int first = 0, end = 0; first < part.count; first = end) {
        const struct item *item = &bisection->items[part.macrocells[first]];
        unsigned key = (unsigned)(KEY_STEPS + lrint(scale * (item->centre[axis] - origin)));
        for (; end < part.count && bisection->items[part.macrocells[end]].bundle == item->bundle;
             end++)
            key = SFX_MAX(key, upstream_key(bisection, part.macrocells[end]));
        for (int i = first; i < end; i++)
            bisection->keys[part.macrocells[i]] = key;
    }
}

/* Equal digits keep their order. With millions of macrocells, qsort would take seconds. */
static void sort_by_digit(const unsigned *keys, int digit, const int *from, int count, int *to)
{
    const unsigned shift = digit * DIGIT_BITS, mask = (1U << DIGIT_BITS) - 1;
    int starts[(1 << DIGIT_BITS) + 1] = {0};
    for (int i = 0; i < count; i++)
        starts[(keys[from[i]] >> shift & mask) + 1]++;
    for (unsigned value = 0; value < mask; value++)
        starts[value + 1] += starts[value];
    for (int i = 0; i < count; i++)
        to[starts[keys[from[i]] >> shift & mask]++] = from[i];
}

/* How many of the sorted macrocells the first `parts` of `all_parts` get. */
static int find_cut(const struct bisection *bisection, int count, int parts, int all_parts)
{
    const struct sfx_space *space = bisection->groups->space;
    const int *sorted = bisection->sorted;
    double total = 0, before = 0, least_miss = INFINITY;
    for (int i = 0; i < count; i++)
        total += nodes_of(space, sorted[i]);
    double share = total * parts / all_parts;
    int best = parts;
    for (int cut = 1; cut <= count - (all_parts - parts); cut++) {
        before += nodes_of(space, sorted[cut - 1]);
        double miss = fabs(before - share);
        if (cut < parts || miss >= least_miss)
            continue;
        if (bisection->items[sorted[cut - 1]].bundle == bisection->items[sorted[cut]].bundle)
            miss += total;
        if (miss < least_miss) {
            least_miss = miss;
            best = cut;
        }
    }
    return best;
}

/* Moves the macrocells that have left a group behind the others. Both keep their order. */
static void separate(const struct bisection *bisection, struct part part, int group)
{
    int stayed = 0, left = 0;
    for (int i = 0; i < part.count; i++) {
        int macrocell = part.macrocells[i];
        if (bisection->groups->group_of[macrocell] == group)
            part.macrocells[stayed++] = macrocell;
        else
            bisection->spare[left++] = macrocell;
    }
    memcpy(part.macrocells + stayed, bisection->spare, left * sizeof(int));
}

static void bisect(struct bisection *bisection, struct part part, int first_group, int parts)
{
    if (parts == 1)
        return;
    find_keys(bisection, part);
    sort_by_digit(bisection->keys, 0, part.macrocells, part.count, bisection->spare);
    sort_by_digit(bisection->keys, 1, bisection->spare, part.count, bisection->sorted);
    int half = parts / 2, cut = find_cut(bisection, part.count, half, parts);
    for (int i = cut; i < part.count; i++)
        bisection->groups->group_of[bisection->sorted[i]] = first_group + half;
    separate(bisection, part, first_group);
    bisect(bisection, (struct part){part.macrocells, cut}, first_group, half);
    bisect(bisection, (struct part){part.macrocells + cut, part.count - cut}, first_group + half,
           parts - half);
}

/* A cycle of up to half a group's share is a bundle, named by its first turn. */
static void describe(struct bisection *bisection, const struct sfx_order *order)
{
    const struct sfx_space *space = bisection->groups->space;
    int count = space->mesh.cell_count;
    for (int first = 0, end = 0; first < count; first = end) {
        end = sfx_component_end(order, count, first);
        double nodes = 0;
        for (int turn = first; turn < end; turn++)
            nodes += nodes_of(space, order->vertices[turn]);
        bool small = 2 * nodes * bisection->groups->count <= sfx_space_nodes(space);
        for (int turn = first; turn < end; turn++) {
            int macrocell = order->vertices[turn];
            struct item *item = &bisection->items[macrocell];
            *item = (struct item){.turn = turn, .bundle = small ? first : turn};
            for (int axis = 0; axis < 3; axis++)
                item->centre[axis] = sfx_macrocell_centre(&space->mesh, macrocell, axis);
        }
    }
}

static void assign(struct sfx_groups *groups, const struct sfx_graph *upwind)
{
    int count = groups->space->mesh.cell_count;
    struct sfx_order order;
    sfx_graph_order(upwind, &order);
    struct bisection bisection = {groups,
                                  upwind,
                                  sfx_alloc(count, sizeof(struct item)),
                                  sfx_alloc(count, sizeof(unsigned)),
                                  sfx_alloc(count, sizeof(int)),
                                  sfx_alloc(count, sizeof(int))};
    describe(&bisection, &order);
    bisect(&bisection, (struct part){order.vertices, count}, 0, groups->count);
    sfx_order_release(&order);
    free(bisection.items);
    free(bisection.keys);
    free(bisection.sorted);
    free(bisection.spare);
}

/* They would make one cycle of a whole periodic mesh, which is best cut like an open one. */
static void drop_periodic_edges(const struct sfx_macromesh *mesh, const struct sfx_graph *upwind,
                                struct sfx_graph *inside)
{
    sfx_graph_begin(inside, mesh->cell_count);
    for (int cell = 0; cell < mesh->cell_count; cell++) {
        for (int f = 0; upwind && f < 2 * mesh->dimension; f++) {
            struct sfx_macroface face = sfx_macroface_of(mesh, cell, f);
            FOR_EACH_EDGE (edge, upwind, cell)
                if (edge->vertex == face.neighbour && !face.periodic)
                    sfx_graph_add(inside, edge->vertex, edge->weight);
        }
        sfx_graph_next(inside);
    }
}

static void list_members(struct sfx_groups *groups)
{
    int count = groups->space->mesh.cell_count;
    for (int cell = 0; cell < count; cell++) {
        int group = groups->group_of[cell];
        groups->member[cell] = groups->first[group + 2]++;
        groups->offset[cell] = groups->nodes[group];
        groups->nodes[group] += nodes_of(groups->space, cell);
    }
    for (int group = 0; group < groups->count; group++)
        groups->first[group + 2] += groups->first[group + 1];
    for (int cell = 0; cell < count; cell++)
        groups->macrocells[groups->first[groups->group_of[cell] + 1]++] = cell;
}

void sfx_groups_make(struct sfx_groups *groups, const struct sfx_space *space, int count,
                     const struct sfx_graph *upwind)
{
    int cells = space->mesh.cell_count;
    count = SFX_MIN(count, cells);
    *groups = (struct sfx_groups){
        .space = space,
        .count = count,
        .first = sfx_alloc(count + 2, sizeof(int)),
        .macrocells = sfx_alloc(cells, sizeof(int)),
        .nodes = sfx_alloc(count, sizeof(int)),
        .group_of = sfx_alloc(cells, sizeof(int)),
        .member = sfx_alloc(cells, sizeof(int)),
        .offset = sfx_alloc(cells, sizeof(int)),
    };
    if (count > 1) {
        struct sfx_graph inside;
        drop_periodic_edges(&space->mesh, upwind, &inside);
        assign(groups, &inside);
        sfx_graph_release(&inside);
    }
    list_members(groups);
}

void sfx_groups_release(struct sfx_groups *groups)
{
    free(groups->first);
    free(groups->macrocells);
    free(groups->nodes);
    free(groups->group_of);
    free(groups->member);
    free(groups->offset);
    *groups = (struct sfx_groups){0};
}
