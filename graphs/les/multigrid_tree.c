#include "graphs/les/multigrid_tree.h"

#include <stdlib.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"

// NOLINTBEGIN(misc-no-recursion): as deep as the tree

enum {
    SPLITS = 4, /* of a rectangle along each axis */
    MOST_CHILDREN = SPLITS * SPLITS
};

/* A rank keeps only the nodes that it owns, their children and their ancestors. */
struct sfx_mg_node {
    struct sfx_tile place;
    int owner;
    int64_t tag; /* of the right-hand side; the next is the solution's */
    /* On its owner and on its parent's. The root has none. */
    starpu_data_handle_t rhs, solution;
    bool borrowed; /* the handles are those of a local tile */
    int child_count;
    struct sfx_mg_node *children[MOST_CHILDREN];
};

/* Of tiles. */
struct rectangle {
    int begin[2], count[2];
};

struct builder {
    const struct sfx_array *rhs, *solution;
    int64_t next_tag;
};

static bool is_mine(const struct sfx_mg_node *node)
{
    return node->owner == sfx_rank();
}

static int first_tile(const struct sfx_tiling *tiling, struct rectangle tiles)
{
    return tiles.begin[1] * tiling->axis[0].tiles + tiles.begin[0];
}

/* A different tile at each depth, so that no rank gathers for several nodes. */
static int owner_of(const struct sfx_tiling *tiling, struct rectangle tiles, int depth)
{
    int index = depth % (tiles.count[0] * tiles.count[1]);
    int offset = index / tiles.count[0] * tiling->axis[0].tiles + index % tiles.count[0];
    return sfx_tiling_owner(tiling, first_tile(tiling, tiles) + offset);
}

static struct sfx_tile place_of(const struct sfx_array *array, struct rectangle tiles)
{
    const struct sfx_tiling *tiling = array->tiling;
    int first = first_tile(tiling, tiles);
    int last = first + (tiles.count[1] - 1) * tiling->axis[0].tiles + tiles.count[0] - 1;
    struct sfx_tile place = sfx_array_tile(tiling, &array->shape, first);
    struct sfx_tile end = sfx_array_tile(tiling, &array->shape, last);
    place.columns = end.x0 + end.columns - place.x0;
    place.rows = end.y0 + end.rows - place.y0;
    place.pitch = sfx_array_pitch(&array->shape, place.columns);
    return place;
}

static void give_handles(const struct builder *builder, struct sfx_mg_node *node,
                         struct rectangle tiles)
{
    const struct sfx_tiling *tiling = builder->rhs->tiling;
    int tile = first_tile(tiling, tiles) - tiling->first;
    size_t bytes = sfx_tile_bytes(&node->place);
    node->borrowed = is_mine(node) && tiles.count[0] * tiles.count[1] == 1;
    node->rhs = node->borrowed ? builder->rhs->handles[tile] : sfx_handle_create(bytes);
    node->solution = node->borrowed ? builder->solution->handles[tile] : sfx_handle_create(bytes);
}

static struct rectangle part_of(struct rectangle tiles, const int splits[2], int index)
{
    const int position[2] = {index % splits[0], index / splits[0]};
    struct rectangle part;
    for (int axis = 0; axis < 2; axis++) {
        int before = tiles.count[axis] * position[axis] / splits[axis];
        part.begin[axis] = tiles.begin[axis] + before;
        part.count[axis] = tiles.count[axis] * (position[axis] + 1) / splits[axis] - before;
    }
    return part;
}

static struct sfx_mg_node *create_node(struct builder *builder, struct rectangle tiles, int depth)
{
    const struct sfx_tiling *tiling = builder->rhs->tiling;
    struct sfx_mg_node *node = sfx_alloc(1, sizeof *node);
    node->place = place_of(builder->rhs, tiles);
    node->owner = owner_of(tiling, tiles, depth);
    node->tag = builder->next_tag;
    builder->next_tag += 2;
    int splits[2];
    splits[0] = SFX_MIN(tiles.count[0], MOST_CHILDREN / SFX_MIN(tiles.count[1], SPLITS));
    splits[1] = SFX_MIN(tiles.count[1], MOST_CHILDREN / splits[0]);
    int parts = splits[0] * splits[1];
    for (int index = 0; index < parts && parts > 1; index++) {
        struct rectangle part = part_of(tiles, splits, index);
        struct sfx_mg_node *child = create_node(builder, part, depth + 1);
        if (is_mine(node) || is_mine(child))
            give_handles(builder, child, part);
        if (child->rhs || child->child_count > 0)
            node->children[node->child_count++] = child;
        else
            free(child);
    }
    return node;
}

struct sfx_mg_node *sfx_mg_tree_create(const struct sfx_array *rhs,
                                       const struct sfx_array *solution)
{
    const struct sfx_tiling *tiling = rhs->tiling;
    int64_t most_nodes = (int64_t)2 * tiling->count;
    struct builder builder = {rhs, solution, sfx_tags_reserve(2 * most_nodes)};
    const struct rectangle all = {.count = {tiling->axis[0].tiles, tiling->axis[1].tiles}};
    return create_node(&builder, all, 0);
}

void sfx_mg_tree_destroy(struct sfx_mg_node *root)
{
    if (!root)
        return;
    for (int index = 0; index < root->child_count; index++)
        sfx_mg_tree_destroy(root->children[index]);
    if (!root->borrowed) {
        sfx_handle_destroy(root->rhs);
        sfx_handle_destroy(root->solution);
    }
    free(root);
}

void sfx_mg_tree_add_gather(const struct sfx_mg_node *node, struct sfx_mg_task *task,
                            struct sfx_mg_place rhs)
{
    for (int index = 0; index < node->child_count; index++) {
        const struct sfx_mg_node *child = node->children[index];
        sfx_mg_task_add(task,
                        &(struct sfx_mg_step){.kind = SFX_MG_GATHER,
                                              .mesh.tile = child->place,
                                              .other.tile = node->place,
                                              .from = sfx_mg_task_use(task, child->rhs, STARPU_R),
                                              .to = rhs});
    }
}

void sfx_mg_tree_add_scatter(const struct sfx_mg_node *node, struct sfx_mg_task *task,
                             struct sfx_mg_place solution)
{
    for (int index = 0; index < node->child_count; index++) {
        const struct sfx_mg_node *child = node->children[index];
        sfx_mg_task_add(
            task, &(struct sfx_mg_step){.kind = SFX_MG_SCATTER,
                                        .mesh.tile = child->place,
                                        .other.tile = node->place,
                                        .from = solution,
                                        .to = sfx_mg_task_use(task, child->solution, STARPU_W)});
    }
}

static void submit_move(starpu_data_handle_t handle, const struct sfx_mg_node *from,
                        const struct sfx_mg_node *to, int64_t tag)
{
    if (is_mine(from) && !is_mine(to))
        sfx_submit_send(handle, to->owner, tag);
    if (is_mine(to) && !is_mine(from))
        sfx_submit_receive(handle, from->owner, tag);
}

/* Whether this rank has a task for a node that is neither the root nor a tile. */
static bool relays(const struct sfx_mg_node *node)
{
    return is_mine(node) && node->rhs && node->child_count > 0;
}

void sfx_mg_tree_submit_gather(const struct sfx_mg_node *node)
{
    for (int index = 0; index < node->child_count; index++) {
        const struct sfx_mg_node *child = node->children[index];
        sfx_mg_tree_submit_gather(child);
        submit_move(child->rhs, child, node, child->tag);
    }
    if (relays(node)) {
        struct sfx_mg_task task;
        sfx_mg_task_begin(&task, NULL, NULL);
        sfx_mg_tree_add_gather(node, &task, sfx_mg_task_use(&task, node->rhs, STARPU_W));
        sfx_mg_task_submit(&task);
    }
}

void sfx_mg_tree_submit_scatter(const struct sfx_mg_node *node)
{
    if (relays(node)) {
        struct sfx_mg_task task;
        sfx_mg_task_begin(&task, NULL, NULL);
        sfx_mg_tree_add_scatter(node, &task, sfx_mg_task_use(&task, node->solution, STARPU_R));
        sfx_mg_task_submit(&task);
    }
    for (int index = 0; index < node->child_count; index++) {
        const struct sfx_mg_node *child = node->children[index];
        submit_move(child->solution, node, child, child->tag + 1);
        sfx_mg_tree_submit_scatter(child);
    }
}

// NOLINTEND(misc-no-recursion)
