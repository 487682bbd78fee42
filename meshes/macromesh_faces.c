/* Finds each face's neighbour by hashing its vertices. */
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "meshes/macromesh_draft.h"

static int corners_per_face(const struct sfx_mesh_draft *draft)
{
    return draft->mesh->dimension == 2 ? 2 : 4;
}

static struct sfx_macroface *face_at(const struct sfx_mesh_draft *draft, int id)
{
    return &draft->mesh->stored[id / 6].faces[id % 6];
}

static long element_at(const struct sfx_mesh_draft *draft, int id)
{
    return draft->mesh->stored[id / 6].element;
}

/* In lexicographic order of the face's coordinates. */
static struct sfx_tuple face_vertices(const struct sfx_mesh_draft *draft, int id)
{
    static const int corners[6][4] = {{0, 2, 4, 6}, {1, 3, 5, 7}, {0, 1, 4, 5},
                                      {2, 3, 6, 7}, {0, 1, 2, 3}, {4, 5, 6, 7}};
    struct sfx_tuple vertices = {0};
    for (int k = 0; k < corners_per_face(draft); k++)
        vertices.items[k] = draft->corners[id / 6][corners[id % 6][k]];
    return vertices;
}

static struct sfx_tuple sorted(const struct sfx_mesh_draft *draft, struct sfx_tuple vertices)
{
    int *items = vertices.items;
    for (int k = 1; k < corners_per_face(draft); k++)
        for (int j = k; j > 0 && items[j] < items[j - 1]; j--) {
            int moved = items[j];
            items[j] = items[j - 1];
            items[j - 1] = moved;
        }
    return vertices;
}

/* sfx_macroface_across, for a corner whose two bits are its coordinates. */
static int corner_across(int orientation, int corner)
{
    if (orientation & SFX_FACE_SWAP)
        corner = corner >> 1 | (corner & 1) << 1;
    return corner ^ (orientation & (SFX_FACE_FLIP_FIRST | SFX_FACE_FLIP_SECOND));
}

static int orientation_between(int corners, struct sfx_tuple here, struct sfx_tuple there)
{
    for (int orientation = 0; orientation < 2 * corners; orientation++) {
        int k = 0;
        while (k < corners && there.items[corner_across(orientation, k)] == here.items[k])
            k++;
        if (k == corners)
            return orientation;
    }
    return -1;
}

/* Whether the face's coordinates and its outward normal are right-handed. */
static bool turns_outward(int id)
{
    return (id % 6 / 2 + id % 2) % 2;
}

static bool on_opposite_sides(int id, int other, int orientation)
{
    return (turns_outward(id) != turns_outward(other)) != __builtin_parity(orientation);
}

/* `here` holds the vertices of face `id` as the other face knows them. */
static int link_faces(struct sfx_mesh_draft *draft, int id, struct sfx_tuple here, int other,
                      bool periodic)
{
    struct sfx_tuple there = face_vertices(draft, other);
    int forth = orientation_between(corners_per_face(draft), here, there);
    int back = orientation_between(corners_per_face(draft), there, here);
    long first = element_at(draft, other), second = element_at(draft, id);
    if (face_at(draft, other)->neighbour >= 0)
        return sfx_fail(SFX_BAD_INPUT, "elements %ld, %ld and %ld share one face", first,
                        draft->mesh->stored[face_at(draft, other)->neighbour].element, second);
    if (forth < 0)
        return sfx_fail(SFX_BAD_INPUT,
                        "elements %ld and %ld share the corners of a face, but not its edges",
                        first, second);
    if (!periodic && !on_opposite_sides(id, other, forth))
        return sfx_fail(SFX_BAD_INPUT, "elements %ld and %ld overlap: one of them is inverted",
                        first, second);
    *face_at(draft, id) = (struct sfx_macroface){other / 6, -1, other % 6, forth, periodic};
    *face_at(draft, other) = (struct sfx_macroface){id / 6, -1, id % 6, back, periodic};
    return SFX_OK;
}

static int *minus_ones(size_t count)
{
    return memset(sfx_alloc(count, sizeof(int)), -1, count * sizeof(int));
}

int sfx_mesh_draft_connect(struct sfx_mesh_draft *draft)
{
    int ids = 6 * draft->mesh->cell_count;
    draft->faces = sfx_tuple_table_make(ids);
    draft->first_face = minus_ones(draft->vertex_count);
    draft->images = minus_ones(draft->vertex_count);
    draft->next_face = minus_ones(ids);
    for (int id = 0; id < ids; id++) {
        if (id % 6 >= 2 * draft->mesh->dimension)
            continue;
        struct sfx_tuple vertices = face_vertices(draft, id), key = sorted(draft, vertices);
        int other = sfx_tuple_table_add(&draft->faces, key, id);
        if (other >= 0) {
            SFX_TRY(link_faces(draft, id, vertices, other, false));
        } else {
            draft->next_face[id] = draft->first_face[key.items[0]];
            draft->first_face[key.items[0]] = id;
        }
    }
    return SFX_OK;
}

/* Joins a face to its image, if all its vertices have one, and then sets `matched`. */
static int join_face(struct sfx_mesh_draft *draft, int id, bool *matched)
{
    struct sfx_tuple image = face_vertices(draft, id);
    for (int k = 0; k < corners_per_face(draft); k++) {
        image.items[k] = draft->images[image.items[k]];
        if (image.items[k] < 0)
            return SFX_OK;
    }
    *matched = true;
    if (face_at(draft, id)->neighbour >= 0)
        return SFX_OK;
    int other = sfx_tuple_table_find(&draft->faces, sorted(draft, image));
    if (other < 0 || other == id)
        return sfx_fail(SFX_BAD_INPUT, "a periodic face of element %ld has no partner",
                        element_at(draft, id));
    /* Gmsh's Periodic also serves to copy the mesh of an inner surface. */
    if (face_at(draft, other)->neighbour >= 0 && !face_at(draft, other)->periodic)
        return SFX_OK;
    return link_faces(draft, id, image, other, true);
}

int sfx_mesh_draft_join(struct sfx_mesh_draft *draft, const int *pairs, int pair_count)
{
    const int *end = pairs + 2 * (size_t)pair_count;
    bool matched = false;
    for (const int *pair = pairs; pair < end; pair += 2)
        draft->images[pair[0]] = pair[1];
    for (const int *pair = pairs; pair < end; pair += 2)
        for (int id = draft->first_face[pair[0]]; id >= 0; id = draft->next_face[id])
            SFX_TRY(join_face(draft, id, &matched));
    for (const int *pair = pairs; pair < end; pair += 2)
        draft->images[pair[0]] = -1;
    return matched ? SFX_OK : sfx_fail(SFX_BAD_INPUT, "the pairs of nodes cover no face");
}

void sfx_mesh_draft_tag(struct sfx_mesh_draft *draft, const int *vertices, int number)
{
    struct sfx_tuple key = {0};
    memcpy(key.items, vertices, corners_per_face(draft) * sizeof *vertices);
    int id = sfx_tuple_table_find(&draft->faces, sorted(draft, key));
    if (id >= 0 && face_at(draft, id)->neighbour < 0)
        face_at(draft, id)->boundary = sfx_lowest_group(face_at(draft, id)->boundary, number);
}
