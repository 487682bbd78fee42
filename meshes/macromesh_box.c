/* The built-in box. Its periodic sides keep vertices of their own and are joined afterwards, so
 * that faces stay distinct with one or two cells along an axis. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "meshes/macromesh_draft.h"

static char *const side_names[6] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};

static double count_cells(const struct sfx_macrobox *box)
{
    return (double)box->cells[0] * box->cells[1] * (box->dimension == 3 ? box->cells[2] : 1);
}

/* Round-off must leave its macrocells affine. */
static bool is_regular(const struct sfx_macrobox *box)
{
    double volume = 1;
    for (int axis = 0; axis < SFX_MIN(box->dimension, 3); axis++) {
        double width = box->size[axis] / box->cells[axis];
        volume *= width > 1e-6 * (fabs(box->origin[axis]) + box->size[axis]) ? width : 0;
    }
    return !box->map && !box->region && isnormal(volume);
}

double sfx_macrobox_bytes(const struct sfx_macrobox *box)
{
    const double cutting_bytes = 150; /* of a cell, while the groups are made */
    if (is_regular(box))
        return count_cells(box) * cutting_bytes;
    const double draft_bytes = 350; /* of a cell's corners, and its faces in the tables */
    double point_bytes = sfx_macrocell_point_count(box->dimension) * (double)sizeof(double[3]);
    return count_cells(box) * (sizeof(struct sfx_macrocell) + point_bytes + draft_bytes);
}

static int check_box(const struct sfx_macrobox *box)
{
    if (box->dimension != 2 && box->dimension != 3)
        return sfx_fail(SFX_BAD_INPUT, "a box has 2 or 3 dimensions, not %d", box->dimension);
    for (int axis = 0; axis < box->dimension; axis++)
        if (box->cells[axis] < 1 || !(box->size[axis] > 0) ||
            !isfinite(box->origin[axis] + box->size[axis]))
            return sfx_fail(SFX_BAD_INPUT, "a box needs a cell and a positive, finite size in %c",
                            "xyz"[axis]);
    if (count_cells(box) > SFX_MAX_MACROCELLS)
        return sfx_fail(SFX_BAD_INPUT, "a box has at most %d macrocells, not %.0f",
                        SFX_MAX_MACROCELLS, count_cells(box));
    return SFX_OK;
}

static int vertex_stride(const struct sfx_macrobox *box, int axis)
{
    int stride = 1;
    for (int below = 0; below < axis; below++)
        stride *= box->cells[below] + 1;
    return stride;
}

static double tick(const struct sfx_macrobox *box, int axis, int halves)
{
    return box->origin[axis] + 0.5 * halves / box->cells[axis] * box->size[axis];
}

/* A point before the map, from its place in half cells. */
static void locate(const struct sfx_macrobox *box, const int halves[3], double point[3])
{
    point[2] = 0;
    for (int axis = 0; axis < SFX_MIN(box->dimension, 3); axis++)
        point[axis] = tick(box, axis, halves[axis]);
}

static void locate_mapped(const struct sfx_macrobox *box, const int halves[3], double point[3])
{
    locate(box, halves, point);
    if (box->map)
        box->map(box->context, point);
    if (box->dimension == 2)
        point[2] = 0;
}

static void set_points(const struct sfx_macrobox *box, const int at[3], double points[27][3])
{
    for (int p = 0; p < sfx_macrocell_point_count(box->dimension); p++) {
        int halves[3] = {2 * at[0] + p % 3, 2 * at[1] + p / 3 % 3, 2 * at[2] + p / 9};
        locate_mapped(box, halves, points[p]);
    }
}

static int region_of(const struct sfx_macrobox *box, const int at[3])
{
    if (!box->region)
        return 0;
    double centre[3] = {0};
    locate(box, (int[]){2 * at[0] + 1, 2 * at[1] + 1, 2 * at[2] + 1}, centre);
    return box->region(box->context, centre);
}

static int add_cell(struct sfx_mesh_draft *draft, const struct sfx_macrobox *box, int index)
{
    int row = index / box->cells[0];
    int at[3] = {index % box->cells[0], row % box->cells[1], row / box->cells[1]};
    struct sfx_draft_cell cell = {index + 1, region_of(box, at), .given = box->dimension};
    for (int k = 0; k < 8; k++)
        for (int axis = 0; axis < SFX_MIN(box->dimension, 3); axis++)
            cell.corners[k] += (at[axis] + (k >> axis & 1)) * vertex_stride(box, axis);
    set_points(box, at, cell.points);
    return sfx_mesh_draft_add(draft, &cell);
}

static int vertex_place(const struct sfx_macrobox *box, int vertex, int axis)
{
    return vertex / vertex_stride(box, axis) % (box->cells[axis] + 1);
}

/* From a point of the low side of an axis to its partner. Returns the round-off to expect. */
static double shift_across(const struct sfx_macrobox *box, int axis, const int on_side[3],
                           double shift[3])
{
    int across[3] = {on_side[0], on_side[1], on_side[2]};
    across[axis] = 2 * box->cells[axis];
    double low[3] = {0}, high[3] = {0}, slack = 0;
    locate_mapped(box, on_side, low);
    locate_mapped(box, across, high);
    for (int i = 0; i < 3; i++) {
        shift[i] = high[i] - low[i];
        slack += 1e-9 * fabs(shift[i]) + 1e-13 * fabs(low[i]);
    }
    return slack;
}

static int check_translates(const struct sfx_macrobox *box, int axis)
{
    int u = (axis + 1) % 3, v = (axis + 2) % 3, at[3] = {0};
    int last[3] = {2 * box->cells[0], 2 * box->cells[1],
                   box->dimension == 3 ? 2 * box->cells[2] : 0};
    double first[3], shift[3];
    shift_across(box, axis, at, first);
    for (at[v] = 0; at[v] <= last[v]; at[v]++)
        for (at[u] = 0; at[u] <= last[u]; at[u]++) {
            double slack = shift_across(box, axis, at, shift);
            double gap =
                hypot(hypot(shift[0] - first[0], shift[1] - first[1]), shift[2] - first[2]);
            if (gap > slack)
                return sfx_fail(SFX_BAD_INPUT,
                                "%c is periodic, so its two sides must be translates of each "
                                "other, but they differ by %.3g",
                                "xyz"[axis], gap);
        }
    return SFX_OK;
}

static int join_sides(struct sfx_mesh_draft *draft, const struct sfx_macrobox *box, int axis)
{
    SFX_TRY(check_translates(box, axis));
    int *pairs = sfx_alloc(draft->vertex_count, sizeof *pairs);
    int count = 0;
    for (int vertex = 0; vertex < draft->vertex_count; vertex++)
        if (vertex_place(box, vertex, axis) == 0) {
            pairs[count++] = vertex;
            pairs[count++] = vertex + box->cells[axis] * vertex_stride(box, axis);
        }
    int status = sfx_mesh_draft_join(draft, pairs, count / 2);
    free(pairs);
    return status;
}

/* Goes by the vertices, since a map may have mirrored the cells. */
static void tag_sides(struct sfx_mesh_draft *draft, const struct sfx_macrobox *box)
{
    for (int c = 0; c < draft->mesh->cell_count; c++)
        for (int f = 0; f < 2 * box->dimension; f++) {
            struct sfx_macroface *face = &draft->mesh->stored[c].faces[f];
            int axis = f / 2, vertex = draft->corners[c][f % 2 << axis];
            if (face->neighbour < 0)
                face->boundary = 1 + 2 * axis + (vertex_place(box, vertex, axis) > 0);
        }
}

static int build(struct sfx_mesh_draft *draft, const struct sfx_macrobox *box, int cell_count)
{
    for (int c = 0; c < cell_count; c++)
        SFX_TRY(add_cell(draft, box, c));
    SFX_TRY(sfx_mesh_draft_connect(draft));
    for (int axis = 0; axis < box->dimension; axis++)
        if (box->periodic[axis])
            SFX_TRY(join_sides(draft, box, axis));
    tag_sides(draft, box);
    struct sfx_group_name names[6];
    for (int side = 0; side < 6; side++)
        names[side] = (struct sfx_group_name){box->dimension - 1, side + 1, side_names[side]};
    sfx_mesh_draft_name(draft, names, SFX_COUNT(names));
    return SFX_OK;
}

static void build_regular(struct sfx_macromesh *mesh, const struct sfx_macrobox *box,
                          int cell_count)
{
    *mesh = (struct sfx_macromesh){box->dimension, cell_count, .region_count = 1};
    mesh->regions = sfx_alloc(1, sizeof *mesh->regions);
    mesh->regions->name = sfx_format(SFX_UNTAGGED);
    mesh->boundaries = sfx_alloc(6, sizeof *mesh->boundaries);
    for (int axis = 0; axis < 3; axis++) {
        int count = mesh->box.cells[axis] = axis < box->dimension ? box->cells[axis] : 1;
        mesh->box.ticks[axis] = sfx_alloc(2 * count + 1, sizeof(double));
        for (int halves = 0; axis < box->dimension && halves <= 2 * count; halves++)
            mesh->box.ticks[axis][halves] = tick(box, axis, halves);
    }
    for (int side = 0; side < 2 * SFX_MIN(box->dimension, 3); side++) {
        mesh->box.boundaries[side] = box->periodic[side / 2] ? -1 : mesh->boundary_count;
        if (!box->periodic[side / 2])
            mesh->boundaries[mesh->boundary_count++] =
                (struct sfx_mesh_group){side + 1, sfx_format("%s", side_names[side])};
    }
}

int sfx_macromesh_box(struct sfx_macromesh *mesh, const struct sfx_macrobox *box)
{
    *mesh = (struct sfx_macromesh){0};
    SFX_TRY(check_box(box));
    int cell_count = (int)count_cells(box);
    if (is_regular(box)) {
        build_regular(mesh, box, cell_count);
        return SFX_OK;
    }
    struct sfx_mesh_draft draft;
    sfx_mesh_draft_begin(&draft, mesh, box->dimension, cell_count,
                         vertex_stride(box, box->dimension));
    return sfx_mesh_draft_end(&draft, build(&draft, box, cell_count));
}
