/* The built-in box. Its periodic sides keep vertices of their own and are joined afterwards, so
 * that faces stay distinct with one or two cells along an axis. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "meshes/macromesh_draft.h"

static int check_box(const struct sfx_macrobox *box)
{
    if (box->dimension != 2 && box->dimension != 3)
        return sfx_fail(SFX_BAD_INPUT, "a box has 2 or 3 dimensions, not %d", box->dimension);
    double total = 1;
    for (int axis = 0; axis < box->dimension; axis++) {
        if (box->cells[axis] < 1 || !(box->size[axis] > 0) ||
            !isfinite(box->origin[axis] + box->size[axis]))
            return sfx_fail(SFX_BAD_INPUT, "a box needs a cell and a positive, finite size in %c",
                            "xyz"[axis]);
        total *= box->cells[axis];
    }
    if (total > SFX_MAX_MACROCELLS)
        return sfx_fail(SFX_BAD_INPUT, "a box has at most %d macrocells, not %.0f",
                        SFX_MAX_MACROCELLS, total);
    return SFX_OK;
}

static int vertex_stride(const struct sfx_macrobox *box, int axis)
{
    int stride = 1;
    for (int below = 0; below < axis; below++)
        stride *= box->cells[below] + 1;
    return stride;
}

static void set_points(const struct sfx_macrobox *box, const int at[3], double points[27][3])
{
    for (int p = 0; p < sfx_macrocell_point_count(box->dimension); p++) {
        for (int axis = 0, rest = p; axis < box->dimension; axis++, rest /= 3) {
            double share = (at[axis] + 0.5 * (rest % 3)) / box->cells[axis];
            points[p][axis] = box->origin[axis] + share * box->size[axis];
        }
        if (box->map)
            box->map(box->context, points[p]);
        if (box->dimension == 2)
            points[p][2] = 0;
    }
}

static int add_cell(struct sfx_mesh_draft *draft, const struct sfx_macrobox *box, int index)
{
    int row = index / box->cells[0];
    int at[3] = {index % box->cells[0], row % box->cells[1], row / box->cells[1]};
    struct sfx_draft_cell cell = {.element = index + 1, .given = box->dimension};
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

static int join_sides(struct sfx_mesh_draft *draft, const struct sfx_macrobox *box, int axis)
{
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
            struct sfx_macroface *face = &draft->mesh->cells[c].faces[f];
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
    int side = box->dimension - 1;
    struct sfx_group_name names[] = {{side, 1, "xmin"}, {side, 2, "xmax"}, {side, 3, "ymin"},
                                     {side, 4, "ymax"}, {side, 5, "zmin"}, {side, 6, "zmax"}};
    sfx_mesh_draft_name(draft, names, SFX_COUNT(names));
    return SFX_OK;
}

int sfx_macromesh_box(struct sfx_macromesh *mesh, const struct sfx_macrobox *box)
{
    *mesh = (struct sfx_macromesh){0};
    SFX_TRY(check_box(box));
    int cell_count = box->cells[0] * box->cells[1] * (box->dimension == 3 ? box->cells[2] : 1);
    struct sfx_mesh_draft draft;
    sfx_mesh_draft_begin(&draft, mesh, box->dimension, cell_count,
                         vertex_stride(box, box->dimension));
    return sfx_mesh_draft_end(&draft, build(&draft, box, cell_count));
}
