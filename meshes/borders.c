#include "meshes/borders.h"

#include <stdlib.h>

#include "base/memory.h"

static int by_face(const void *a, const void *b)
{
    const struct sfx_border_face *x = a, *y = b;
    return x->macrocell != y->macrocell ? x->macrocell - y->macrocell : x->index - y->index;
}

/* Until they are numbered, faces hold the other group in `first`. */
static int by_group(const void *a, const void *b)
{
    const struct sfx_border_face *x = a, *y = b;
    return x->first != y->first ? x->first - y->first : by_face(a, b);
}

static int list_faces(const struct sfx_groups *groups, int group, struct sfx_border_face **faces)
{
    const struct sfx_macromesh *mesh = &groups->space->mesh;
    size_t count = 0, capacity = 0;
    FOR_EACH_MACROCELL (cell, groups, group)
        for (int face = 0; face < 2 * mesh->dimension; face++) {
            int neighbour = sfx_macroface_of(mesh, cell, face).neighbour;
            int other = neighbour < 0 ? -1 : groups->group_of[neighbour];
            if (other != group)
                SFX_APPEND(*faces, count, capacity) = (struct sfx_border_face){cell, face, other};
        }
    *faces = sfx_resize(*faces, 2 * count, sizeof **faces);
    qsort(*faces, count, sizeof **faces, by_group);
    return (int)count;
}

static struct sfx_border_side number_side(const struct sfx_space *space,
                                          struct sfx_border_face *faces, int count, int *values)
{
    struct sfx_border_side side = {faces, count, .first = *values};
    qsort(faces, count, sizeof *faces, by_face);
    for (int i = 0; i < count; i++) {
        faces[i].first = side.count;
        side.count += sfx_face_of(space, faces[i].macrocell, faces[i].index).count;
    }
    *values += side.count;
    return side;
}

void sfx_borders_find(struct sfx_borders *borders, const struct sfx_groups *groups, int group)
{
    const struct sfx_space *space = groups->space;
    *borders = (struct sfx_borders){0};
    int count = list_faces(groups, group, &borders->storage);
    struct sfx_border_face *own = borders->storage, *others = own + count;
    size_t capacity = 0;
    for (int first = 0, end = 0; first < count || borders->count == 0; first = end) {
        struct sfx_border border = {borders->count == 0 ? -1 : own[first].first};
        for (; end < count && own[end].first == border.group; end++) {
            struct sfx_macroface link =
                sfx_macroface_of(&space->mesh, own[end].macrocell, own[end].index);
            others[end] = border.group < 0
                              ? own[end]
                              : (struct sfx_border_face){link.neighbour, link.neighbour_face};
        }
        border.own = number_side(space, own + first, end - first, &borders->own_values);
        border.other = number_side(space, others + first, end - first, &borders->other_values);
        SFX_APPEND(borders->items, borders->count, capacity) = border;
    }
}

void sfx_borders_release(struct sfx_borders *borders)
{
    free(borders->items);
    free(borders->storage);
    *borders = (struct sfx_borders){0};
}

int sfx_border_with(const struct sfx_borders *borders, int group)
{
    int index = 0;
    while (borders->items[index].group != group)
        index++;
    return index;
}

int sfx_border_place(const struct sfx_border_side *side, int macrocell, int face)
{
    const struct sfx_border_face *found =
        bsearch(&(struct sfx_border_face){macrocell, face}, side->faces, side->face_count,
                sizeof *found, by_face);
    return side->first + found->first;
}
