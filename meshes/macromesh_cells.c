/* A macrocell's points: those stored, or a regular box's by arithmetic. */
#include "meshes/macromesh.h"

static const double *ticks_of(const struct sfx_regular_box *box, int cell, int axis)
{
    return box->ticks[axis] + (size_t)2 * sfx_box_place(box, cell, axis);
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
