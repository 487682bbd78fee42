/* Recursive bisection along the longest axis. A macrocell never goes to an earlier half than one
 * that it depends on. */
#include "meshes/groups.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

struct item {
    double key;
    int turn; /* its place in the upwind order */
    int macrocell;
};

struct bisection {
    struct sfx_groups *groups;
    const struct sfx_graph *upwind;
    int *turn;   /* by macrocell */
    int *bundle; /* by macrocell: equal for those that should stay together */
    double *key; /* by macrocell */
};

static int nodes_of(const struct sfx_space *space, int macrocell)
{
    return space->first_node[macrocell + 1] - space->first_node[macrocell];
}

static double centre_of(const struct bisection *bisection, int macrocell, int axis)
{
    return sfx_macrocell_centre(&bisection->groups->space->mesh, macrocell, axis);
}

static int by_turn(const void *a, const void *b)
{
    return ((const struct item *)a)->turn - ((const struct item *)b)->turn;
}

static int by_key(const void *a, const void *b)
{
    double difference = ((const struct item *)a)->key - ((const struct item *)b)->key;
    return difference != 0 ? (difference > 0) - (difference < 0) : by_turn(a, b);
}

/* Of equally long axes the last, whose halves lie together in memory. */
static int longest_axis(const struct bisection *bisection, const struct item *items, int count,
                        double *length)
{
    int longest = 0;
    *length = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int i = 0; i < count; i++) {
            double centre = centre_of(bisection, items[i].macrocell, axis);
            low = SFX_MIN(low, centre);
            high = SFX_MAX(high, centre);
        }
        if (high - low > 0.999 * *length) {
            longest = axis;
            *length = high - low;
        }
    }
    return longest;
}

static double drift_along(const struct bisection *bisection, const struct item *items, int count,
                          int axis)
{
    double drift = 0;
    for (int i = 0; i < count; i++)
        FOR_EACH_EDGE (edge, bisection->upwind, items[i].macrocell)
            drift += edge->weight * (centre_of(bisection, items[i].macrocell, axis) -
                                     centre_of(bisection, edge->vertex, axis));
    return drift;
}

/* The largest key among the macrocells of the same part that one waits for. */
static double upstream_key(const struct bisection *bisection, int macrocell)
{
    const int *part = bisection->groups->group_of;
    double key = -INFINITY;
    FOR_EACH_EDGE (edge, bisection->upwind, macrocell)
        if (part[edge->vertex] == part[macrocell] &&
            bisection->turn[edge->vertex] < bisection->turn[macrocell] &&
            bisection->bundle[edge->vertex] != bisection->bundle[macrocell])
            key = SFX_MAX(key, bisection->key[edge->vertex]);
    return key;
}

/* Keys are rounded, so that a layer of a box stays in its upwind order. */
static void sort_along_axis(struct bisection *bisection, struct item *items, int count)
{
    double length;
    int axis = longest_axis(bisection, items, count, &length);
    double scale =
        copysign(length > 0 ? 1e6 / length : 0, drift_along(bisection, items, count, axis));
    double origin = centre_of(bisection, items[0].macrocell, axis);
    qsort(items, count, sizeof *items, by_turn);
    for (int first = 0, end = 0; first < count; first = end) {
        int bundle = bisection->bundle[items[first].macrocell];
        double key = rint(scale * (centre_of(bisection, items[first].macrocell, axis) - origin));
        for (; end < count && bisection->bundle[items[end].macrocell] == bundle; end++)
            key = fmax(key, upstream_key(bisection, items[end].macrocell));
        for (int i = first; i < end; i++)
            items[i].key = bisection->key[items[i].macrocell] = key;
    }
    qsort(items, count, sizeof *items, by_key);
}

/* How many items the first `parts` of `all_parts` get. */
static int find_cut(const struct bisection *bisection, const struct item *items, int count,
                    int parts, int all_parts)
{
    const struct sfx_space *space = bisection->groups->space;
    double total = 0, before = 0, least_miss = INFINITY;
    for (int i = 0; i < count; i++)
        total += nodes_of(space, items[i].macrocell);
    int best = parts;
    for (int cut = 1; cut <= count - (all_parts - parts); cut++) {
        before += nodes_of(space, items[cut - 1].macrocell);
        bool splits_bundle =
            bisection->bundle[items[cut - 1].macrocell] == bisection->bundle[items[cut].macrocell];
        double miss = fabs(before - total * parts / all_parts) + splits_bundle * total;
        if (cut >= parts && miss < least_miss) {
            least_miss = miss;
            best = cut;
        }
    }
    return best;
}

static void bisect(struct bisection *bisection, struct item *items, int count, int first_group,
                   int parts)
{
    if (parts == 1)
        return;
    sort_along_axis(bisection, items, count);
    int half = parts / 2, cut = find_cut(bisection, items, count, half, parts);
    for (int i = cut; i < count; i++)
        bisection->groups->group_of[items[i].macrocell] = first_group + half;
    bisect(bisection, items, cut, first_group, half);
    bisect(bisection, items + cut, count - cut, first_group + half, parts - half);
}

/* A cycle of up to half a group's share is a bundle, named by its first turn. */
static void take_turns(struct bisection *bisection, struct item *items)
{
    const struct sfx_space *space = bisection->groups->space;
    int count = space->mesh.cell_count;
    struct sfx_order order;
    sfx_graph_order(bisection->upwind, &order);
    for (int first = 0, end = 0; first < count; first = end) {
        end = sfx_component_end(&order, count, first);
        double nodes = 0;
        for (int turn = first; turn < end; turn++)
            nodes += nodes_of(space, order.vertices[turn]);
        bool small = 2 * nodes * bisection->groups->count <= sfx_space_nodes(space);
        for (int turn = first; turn < end; turn++) {
            int macrocell = order.vertices[turn];
            items[turn] = (struct item){0, turn, macrocell};
            bisection->turn[macrocell] = turn;
            bisection->bundle[macrocell] = small ? first : turn;
        }
    }
    sfx_order_release(&order);
}

static void assign(struct sfx_groups *groups, const struct sfx_graph *upwind)
{
    int count = groups->space->mesh.cell_count;
    struct bisection bisection = {groups, upwind, sfx_alloc(count, sizeof(int)),
                                  sfx_alloc(count, sizeof(int)), sfx_alloc(count, sizeof(double))};
    struct item *items = sfx_alloc(count, sizeof *items);
    take_turns(&bisection, items);
    bisect(&bisection, items, count, 0, groups->count);
    free(items);
    free(bisection.turn);
    free(bisection.bundle);
    free(bisection.key);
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
    struct sfx_graph inside;
    drop_periodic_edges(&space->mesh, upwind, &inside);
    assign(groups, &inside);
    sfx_graph_release(&inside);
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
