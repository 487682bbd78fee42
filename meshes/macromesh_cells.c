/* A macrocell's faces and points: those stored, or a regular box's by arithmetic. */
#include "meshes/macromesh.h"

static int stride_along(const struct sfx_regular_box *box, int axis)
{
    return (axis > 0 ? box->cells[0] : 1) * (axis > 1 ? box->cells[1] : 1);
}

static int place_along(const struct sfx_regular_box *box, int cell, int axis)
{
    return cell / stride_along(box, axis) % box->cells[axis];
}

static const double *ticks_of(const struct sfx_regular_box *box, int cell, int axis)
{
    return box->ticks[axis] + (size_t)2 * place_along(box, cell, axis);
}

struct sfx_macroface sfx_macroface_of(const struct sfx_macromesh *mesh, int cell, int face)
{
    if (mesh->stored)
        return mesh->stored[cell].faces[face];
    const struct sfx_regular_box *box = &mesh->box;
    int axis = face / 2, step = face % 2 ? 1 : -1, count = box->cells[axis];
    int next = place_along(box, cell, axis) + step;
    bool is_side = next < 0 || next == count;
    if (is_side && box->boundaries[face] >= 0)
        return (struct sfx_macroface){-1, box->boundaries[face]};
    int neighbour = cell + step * (is_side ? 1 - count : 1) * stride_along(box, axis);
    return (struct sfx_macroface){neighbour, -1, face ^ 1, .periodic = is_side};
}

double sfx_macrocell_centre(const struct sfx_macromesh *mesh, int cell, int axis)
{
    size_t count = sfx_macrocell_point_count(mesh->dimension);
    return mesh->stored ? mesh->points[cell * count + count / 2][axis]
                        : ticks_of(&mesh->box, cell, axis)[1];
}

double (*sfx_macromesh_find_points(const struct sfx_macromesh *mesh, int cell,
                                   double (*room)[3]))[3]
{
    size_t count = sfx_macrocell_point_count(mesh->dimension);
    if (mesh->stored)
        return mesh->points + cell * count;
    const double *x = ticks_of(&mesh->box, cell, 0), *y = ticks_of(&mesh->box, cell, 1);
    const double *z = ticks_of(&mesh->box, cell, 2);
    for (size_t line = 0; line < count / 3; line++)
        for (size_t i = 0; i < 3; i++) {
            room[3 * line + i][0] = x[i];
            room[3 * line + i][1] = y[line % 3];
            room[3 * line + i][2] = z[line / 3];
        }
    return room;
}
