#include "graphs/maxwell/links.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    ZEROS = SFX_MAXWELL_MARGIN, /* among the ghosts */
    FIRST_GHOST = 3 * SFX_MAXWELL_MARGIN
};

struct sfx_maxwell_links sfx_maxwell_links_begin(const struct sfx_maxwell *maxwell, int tile)
{
    return (struct sfx_maxwell_links){
        maxwell, tile, sfx_alloc(maxwell->domain.borders[tile].count, sizeof(struct sfx_row_list)),
        .ghost_count = FIRST_GHOST};
}

void sfx_maxwell_links_release(struct sfx_maxwell_links *links)
{
    for (int border = 0; border < links->maxwell->domain.borders[links->tile].count; border++)
        free(links->imports[border].items);
    free(links->imports);
    free(links->terms);
}

static int node_in_group(const struct sfx_domain *domain, const struct sfx_face *face, int number)
{
    struct sfx_site site = sfx_face_site(face, number);
    return domain->groups.offset[face->macrocell] +
           site.subcell * sfx_subcell_nodes(face->resolution) + site.node;
}

struct sfx_row_list sfx_maxwell_export_rows(const struct sfx_maxwell *maxwell, int tile, int border)
{
    const struct sfx_border_side *side = &maxwell->domain.borders[tile].items[border].own;
    struct sfx_row_list rows = {sfx_alloc(side->count, sizeof *rows.items), side->count};
    for (const struct sfx_border_face *f = side->faces; f < side->faces + side->face_count; f++) {
        struct sfx_face face = sfx_face_of(&maxwell->domain.space, f->macrocell, f->index);
        for (int number = 0; number < face.count; number++)
            rows.items[f->first + number] = (struct sfx_maxwell_row){
                f->first + number, node_in_group(&maxwell->domain, &face, number)};
    }
    return rows;
}

/* A patch is one subcell's part of a face. */
static int patch_count(const struct sfx_face *face)
{
    return face->subcells[0] * face->subcells[1];
}

/* The number of a patch's first node. */
static int corner_of(const struct sfx_face *face, int patch)
{
    return patch % face->subcells[0] * face->nodes[0] +
           patch / face->subcells[0] * face->nodes[1] * face->length[0];
}

static int number_in_patch(const struct sfx_face *face, int corner, int k)
{
    return corner + k % face->nodes[0] + k / face->nodes[0] * face->length[0];
}

/* At a node of a face. The area is that of the whole face, were it everywhere as here. */
struct surface {
    double normal[3], area;
};

/* For all nodes of a face; the normals point outwards if `sign` is 1. The caller frees them. */
static struct surface *find_surfaces(const struct sfx_space *space, const struct sfx_face *face,
                                     int sign)
{
    struct surface *surfaces = sfx_alloc(face->count, sizeof *surfaces);
    double metrics[SFX_MOST_NODES][3][3];
    for (int patch = 0; patch < patch_count(face); patch++) {
        int corner = corner_of(face, patch), subcell = sfx_face_site(face, corner).subcell;
        sfx_subcell_metrics(space, (struct sfx_subcell){face->macrocell, subcell}, metrics);
        for (int k = 0; k < face->nodes[0] * face->nodes[1]; k++) {
            int number = number_in_patch(face, corner, k);
            const double *m = metrics[sfx_face_site(face, number).node][face->index / 2];
            double length = sqrt(sfx_pack_dot(m, m, 3));
            surfaces[number].area = length * patch_count(face);
            for (int i = 0; i < 3; i++)
                surfaces[number].normal[i] = (face->index % 2 ? sign : -sign) * m[i] / length;
        }
    }
    return surfaces;
}

/* A face of the macrocell in hand. */
struct outside {
    struct sfx_maxwell_links *links;
    struct sfx_mortar mortar; /* on a boundary, only `here` */
    int border, place;        /* that brings the other side's values, and theirs in its message */
    int incident;             /* the sign with which the incident wave is added to them */
    double contrast;
    struct surface *here, *there; /* only if the sides do not conform */
    int number;                   /* of the node whose row is being made */
};

static const struct sfx_maxwell_material *material_of(const struct sfx_maxwell *maxwell,
                                                      int macrocell)
{
    return &maxwell->materials[sfx_macrocell_region(&maxwell->domain.space.mesh, macrocell)];
}

/* The incident wave joins where a layer begins, and through an open boundary outside the layers. */
static struct outside open_face(struct sfx_maxwell_links *links, int macrocell, int index)
{
    static const double contrasts[] = {[SFX_MAXWELL_MAGNETIC_WALL] = 1,
                                       [SFX_MAXWELL_SILVER_MULLER] = 0.5,
                                       [SFX_MAXWELL_LAYER] = 0.5};
    const struct sfx_maxwell *maxwell = links->maxwell;
    const struct sfx_domain *domain = &maxwell->domain;
    struct sfx_macroface link = sfx_macroface_of(&domain->space.mesh, macrocell, index);
    struct outside face = {links, {sfx_face_of(&domain->space, macrocell, index)}};
    bool has_wave = maxwell->wave.pulse, in_layer = sfx_maxwell_in_layer(maxwell, macrocell);
    if (link.neighbour < 0) {
        enum sfx_maxwell_boundary type = maxwell->boundaries[link.boundary];
        bool is_open = type >= SFX_MAXWELL_SILVER_MULLER;
        face.contrast = contrasts[type];
        face.incident = has_wave * (is_open - in_layer);
        return face;
    }
    sfx_mortar_open(&face.mortar, &domain->space, macrocell, index);
    if (!face.mortar.conforming) {
        face.here = find_surfaces(&domain->space, &face.mortar.here, 1);
        face.there = find_surfaces(&domain->space, &face.mortar.there, -1);
    }
    double beyond = material_of(maxwell, link.neighbour)->impedance;
    face.contrast = beyond / (beyond + material_of(maxwell, macrocell)->impedance);
    face.incident = has_wave * (sfx_maxwell_in_layer(maxwell, link.neighbour) - in_layer);
    int group = domain->groups.group_of[link.neighbour];
    if (group != sfx_domain_group(domain, links->tile)) {
        face.border = sfx_border_with(&domain->borders[links->tile], group);
        const struct sfx_border_side *side = &domain->borders[links->tile].items[face.border].other;
        face.place = sfx_border_place(side, link.neighbour, link.neighbour_face) - side->first;
    }
    return face;
}

static void append_term(struct sfx_maxwell_links *links, double weight, const double n[3], int from)
{
    SFX_APPEND(links->terms, links->term_count, links->term_capacity) =
        (struct sfx_maxwell_term){weight, {n[0], n[1], n[2]}, from};
}

/* Values are scaled by the root of the area, so that the projection adds no energy. */
static void add_term(void *context, int source, double weight)
{
    static const struct surface any = {.area = 1};
    const struct outside *face = context;
    int number = sfx_mortar_their_number(&face->mortar, source);
    int from = face->border > 0
                   ? face->place + number
                   : node_in_group(&face->links->maxwell->domain, &face->mortar.there, number);
    const struct surface *here = face->here ? &face->here[face->number] : &any;
    const struct surface *there = face->there ? &face->there[number] : &any;
    append_term(face->links, weight * sqrt(there->area / here->area), there->normal, from);
}

static struct sfx_maxwell_row make_row(struct outside *face, int number)
{
    struct sfx_maxwell_links *links = face->links;
    struct sfx_maxwell_row row = {
        .from = (int)links->term_count, .count = -1, .incident = face->incident};
    if (face->mortar.there.count == 0)
        return row;
    face->number = number;
    sfx_mortar_project(&face->mortar, true, number, add_term, face);
    row.count = face->here ? (int)links->term_count - row.from : 0;
    if (face->here)
        append_term(links, 0, face->here[number].normal, 0);
    else
        row.from = links->terms[--links->term_count].from;
    return row;
}

static int take_ghosts(struct sfx_maxwell_links *links, const struct sfx_face *face)
{
    const struct sfx_resolution *resolution = face->resolution;
    int axis = face->index / 2, degree = resolution->degree[axis];
    struct sfx_ghost_block *block = &links->blocks[axis];
    if (block->resolution != resolution || block->used > degree) {
        *block = (struct sfx_ghost_block){resolution, links->ghost_count};
        links->ghost_count += sfx_subcell_nodes(resolution);
    }
    return block->first +
           (block->used++ - face->index % 2 * degree) * sfx_node_stride(resolution, axis);
}

/* `corner` is the number of the subcell's first node on the face. Returns the link. */
static int gather_face(struct outside *face, int corner)
{
    const struct sfx_maxwell *maxwell = face->links->maxwell;
    const struct sfx_face *here = &face->mortar.here;
    struct sfx_row_list *rows = &face->links->imports[face->border];
    int link = take_ghosts(face->links, here);
    double points[SFX_MOST_NODES][3];
    if (face->incident)
        sfx_subcell_points(
            &maxwell->domain.space,
            (struct sfx_subcell){here->macrocell, sfx_face_site(here, corner).subcell}, points);
    for (int k = 0; k < here->nodes[0] * here->nodes[1]; k++) {
        int number = number_in_patch(here, corner, k);
        int node = sfx_face_site(here, number).node;
        struct sfx_maxwell_row row = make_row(face, number);
        row.to = link + node;
        row.delay = face->incident ? sfx_maxwell_delay(maxwell, points[node]) : 0;
        SFX_APPEND(rows->items, rows->count, rows->capacity) = row;
    }
    return link;
}

/* Whether the other side's nodes lie at one distance from this side's, among the group's fields. */
static bool is_aligned(const struct outside *face)
{
    const struct sfx_face *here = &face->mortar.here, *there = &face->mortar.there;
    return face->border == 0 && !face->incident && face->mortar.conforming &&
           face->mortar.orientation == 0 && there->index == (here->index ^ 1) &&
           there->resolution->degree[here->index / 2] == here->resolution->degree[here->index / 2];
}

static void link_outside(struct outside *face, struct sfx_maxwell_cell *cells, bool *outer)
{
    const struct sfx_face *here = &face->mortar.here;
    bool aligned = is_aligned(face), is_empty = face->mortar.there.count == 0 && !face->incident;
    for (int patch = 0; patch < patch_count(here); patch++) {
        int corner = corner_of(here, patch);
        struct sfx_site site = sfx_face_site(here, corner);
        struct sfx_maxwell_cell *cell = &cells[site.subcell];
        cell->contrasts[here->index] = face->contrast;
        cell->ghost_faces |= (unsigned)!aligned << here->index;
        cell->links[here->index] =
            aligned ? node_in_group(&face->links->maxwell->domain, &face->mortar.there, corner) -
                          site.node
            : is_empty ? ZEROS
                       : gather_face(face, corner);
        outer[site.subcell] |= face->border > 0;
    }
}

void sfx_maxwell_link(struct sfx_maxwell_links *links, int macrocell,
                      struct sfx_maxwell_cell *cells, bool *outer)
{
    const struct sfx_space *space = &links->maxwell->domain.space;
    const struct sfx_resolution *resolution = sfx_resolution_of(space, macrocell);
    for (int index = 0; index < 2 * space->mesh.dimension; index++) {
        int axis = index / 2;
        int distance = sfx_subcell_stride(resolution, axis) * sfx_subcell_nodes(resolution) -
                       resolution->degree[axis] * sfx_node_stride(resolution, axis);
        for (int subcell = 0; subcell < sfx_subcell_count(resolution); subcell++) {
            cells[subcell].links[index] = cells[subcell].node + (index % 2 ? distance : -distance);
            cells[subcell].contrasts[index] = 0.5;
        }
        struct outside face = open_face(links, macrocell, index);
        link_outside(&face, cells, outer);
        sfx_mortar_close(&face.mortar);
        free(face.here);
        free(face.there);
    }
}
