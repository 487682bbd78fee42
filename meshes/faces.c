#include "meshes/faces.h"

#include <math.h>
#include <stdlib.h>

#include "base/divisor.h"
#include "base/memory.h"

struct sfx_face sfx_face_of(const struct sfx_space *space, int macrocell, int index)
{
    int normal = index / 2;
    struct sfx_face face = {macrocell, index, sfx_resolution_of(space, macrocell),
                            .axes = {normal == 0, normal == 2 ? 1 : 2}};
    for (int c = 0; c < 2; c++) {
        face.subcells[c] = face.resolution->subcells[face.axes[c]];
        face.nodes[c] = face.resolution->degree[face.axes[c]] + 1;
        face.length[c] = face.subcells[c] * face.nodes[c];
    }
    face.count = face.length[0] * face.length[1];
    return face;
}

int sfx_boundary_nodes(const struct sfx_space *space, int macrocell)
{
    int count = 0;
    for (int face = 0; face < 2 * space->mesh.dimension; face++)
        if (sfx_macroface_of(&space->mesh, macrocell, face).neighbour < 0)
            count += sfx_face_of(space, macrocell, face).count;
    return count;
}

struct sfx_site sfx_face_site(const struct sfx_face *face, int number)
{
    const struct sfx_resolution *resolution = face->resolution;
    int normal = face->index / 2, side = face->index % 2;
    struct sfx_site site = {
        side * (resolution->subcells[normal] - 1) * sfx_subcell_stride(resolution, normal),
        side * resolution->degree[normal] * sfx_node_stride(resolution, normal)};
    int place[2] = {number % face->length[0], number / face->length[0]};
    for (int c = 0; c < 2; c++) {
        site.subcell += place[c] / face->nodes[c] * sfx_subcell_stride(resolution, face->axes[c]);
        site.node += place[c] % face->nodes[c] * sfx_node_stride(resolution, face->axes[c]);
    }
    return site;
}

int sfx_face_number(const struct sfx_face *face, struct sfx_site site)
{
    int place[2];
    for (int c = 0; c < 2; c++)
        place[c] =
            sfx_subcell_place(face->resolution, site.subcell, face->axes[c]) * face->nodes[c] +
            site.node / sfx_node_stride(face->resolution, face->axes[c]) % face->nodes[c];
    return place[0] + place[1] * face->length[0];
}

struct line {
    int subcells, nodes;
};

/* Adds the integrals over the overlap of the target's subcell t with the source's subcell s. */
static void add_overlap(struct sfx_projection *projection, struct line target, struct line source,
                        int t, int s)
{
    const struct sfx_lobatto *exact = sfx_lobatto_exact();
    const struct sfx_lobatto *own = sfx_lobatto(target.nodes - 1);
    double ratio = (double)target.subcells / source.subcells;
    double low = fmax(s * ratio - t, 0), high = fmin((s + 1) * ratio - t, 1);
    for (int point = 0; point < exact->count; point++) {
        double x = low + (high - low) * exact->x[point];
        double tests[SFX_MOST_LINE_NODES], values[SFX_MOST_LINE_NODES];
        sfx_lobatto_basis(own, x, tests);
        sfx_lobatto_basis(sfx_lobatto(source.nodes - 1), (x + t) / ratio - s, values);
        for (int j = 0; j < target.nodes; j++) {
            size_t row = (size_t)t * target.nodes + j;
            int column = s * source.nodes - projection->bands[row].first;
            double share = (high - low) * exact->weight[point] * tests[j] / own->weight[j];
            for (int i = 0; i < source.nodes; i++)
                projection->weights[row * projection->width + column + i] += share * values[i];
        }
    }
}

static struct sfx_projection project(struct line target, struct line source)
{
    if (target.subcells == source.subcells && target.nodes == source.nodes)
        return (struct sfx_projection){0};
    size_t length = (size_t)target.subcells * target.nodes;
    struct sfx_projection projection = {sfx_alloc(length, sizeof(struct sfx_band)),
                                        (SFX_CEIL_DIV(source.subcells, target.subcells) + 1) *
                                            source.nodes};
    projection.weights = sfx_alloc(length * projection.width, sizeof(double));
    for (int t = 0; t < target.subcells; t++) {
        int first = (int)((int64_t)t * source.subcells / target.subcells);
        int end = (int)SFX_CEIL_DIV((int64_t)(t + 1) * source.subcells, target.subcells);
        for (int j = 0; j < target.nodes; j++)
            projection.bands[t * target.nodes + j] =
                (struct sfx_band){first * source.nodes, (end - first) * source.nodes};
        for (int s = first; s < end; s++)
            add_overlap(&projection, target, source, t, s);
    }
    return projection;
}

/* The neighbour's coordinate that runs along coordinate c of this side. */
static int their_coordinate(const struct sfx_mortar *mortar, int c)
{
    return mortar->orientation & SFX_FACE_SWAP ? 1 - c : c;
}

void sfx_mortar_open(struct sfx_mortar *mortar, const struct sfx_space *space, int macrocell,
                     int face)
{
    struct sfx_macroface link = sfx_macroface_of(&space->mesh, macrocell, face);
    *mortar = (struct sfx_mortar){sfx_face_of(space, macrocell, face),
                                  sfx_face_of(space, link.neighbour, link.neighbour_face),
                                  link.orientation, .conforming = true};
    for (int c = 0; c < 2; c++) {
        int theirs = their_coordinate(mortar, c);
        struct line here = {mortar->here.subcells[c], mortar->here.nodes[c]};
        struct line there = {mortar->there.subcells[theirs], mortar->there.nodes[theirs]};
        mortar->their_length[c] = mortar->there.length[theirs];
        mortar->inwards[c] = project(here, there);
        mortar->outwards[c] = project(there, here);
        mortar->conforming &= !mortar->inwards[c].bands;
    }
}

void sfx_mortar_close(struct sfx_mortar *mortar)
{
    for (int c = 0; c < 2; c++) {
        free(mortar->inwards[c].bands);
        free(mortar->inwards[c].weights);
        free(mortar->outwards[c].bands);
        free(mortar->outwards[c].weights);
    }
}

int sfx_mortar_their_number(const struct sfx_mortar *mortar, int number)
{
    int place[2] = {number % mortar->their_length[0], number / mortar->their_length[0]};
    int first = place[their_coordinate(mortar, 0)], second = place[their_coordinate(mortar, 1)];
    if (mortar->orientation & SFX_FACE_FLIP_FIRST)
        first = mortar->there.length[0] - 1 - first;
    if (mortar->orientation & SFX_FACE_FLIP_SECOND)
        second = mortar->there.length[1] - 1 - second;
    return first + second * mortar->there.length[0];
}

void sfx_mortar_project(const struct sfx_mortar *mortar, bool inwards, int number,
                        void (*visit)(void *context, int source, double weight), void *context)
{
    static const double one = 1;
    const struct sfx_projection *lines = inwards ? mortar->inwards : mortar->outwards;
    int target_length = inwards ? mortar->here.length[0] : mortar->their_length[0];
    int source_length = inwards ? mortar->their_length[0] : mortar->here.length[0];
    int place[2] = {number % target_length, number / target_length};
    struct sfx_band bands[2];
    const double *weights[2];
    for (int c = 0; c < 2; c++) {
        bands[c] = lines[c].bands ? lines[c].bands[place[c]] : (struct sfx_band){place[c], 1};
        weights[c] = lines[c].bands ? lines[c].weights + (size_t)place[c] * lines[c].width : &one;
    }
    for (int j = 0; j < bands[1].count; j++)
        for (int i = 0; i < bands[0].count; i++)
            visit(context, bands[0].first + i + (bands[1].first + j) * source_length,
                  weights[0][i] * weights[1][j]);
}

static int patches_along(const struct sfx_mortar *mortar, int c)
{
    return sfx_common_divisor(mortar->here.subcells[c],
                              mortar->there.subcells[their_coordinate(mortar, c)]);
}

int sfx_mortar_patch_count(const struct sfx_mortar *mortar)
{
    return patches_along(mortar, 0) * patches_along(mortar, 1);
}

int sfx_mortar_patch(const struct sfx_mortar *mortar, bool here, int number)
{
    const int *length = here ? mortar->here.length : mortar->their_length;
    int along[2] = {patches_along(mortar, 0), patches_along(mortar, 1)};
    return number % length[0] / (length[0] / along[0]) +
           number / length[0] / (length[1] / along[1]) * along[0];
}
