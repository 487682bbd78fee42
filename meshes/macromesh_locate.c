/* The inverse of a macrocell's map. */
#include <math.h>
#include <string.h>

#include "meshes/macromesh.h"

bool sfx_macromesh_locate(const struct sfx_macromesh *mesh, int cell, const double point[3],
                          double reference[3])
{
    const int most_iterations = 30;
    const double tolerance = 1e-9, reach = 0.1;
    for (int axis = 0; axis < 3; axis++)
        reference[axis] = axis < mesh->dimension ? 0.5 : 0;
    for (int iteration = 0; iteration < most_iterations; iteration++) {
        double image[3], jacobian[3][3], change = 0, outside = 0;
        sfx_macromesh_map(mesh, cell, reference, image);
        double volume = sfx_macromesh_jacobian(mesh, cell, reference, jacobian);
        for (int axis = 0; axis < 3 && axis < mesh->dimension; axis++) {
            double replaced[3][3];
            memcpy(replaced, jacobian, sizeof replaced);
            for (int i = 0; i < 3; i++)
                replaced[i][axis] = point[i] - image[i];
            double step = sfx_determinant(replaced) / volume;
            reference[axis] = fmin(fmax(reference[axis] + step, -reach), 1 + reach);
            change += fabs(step);
            outside = fmax(outside, fabs(reference[axis] - 0.5) - 0.5);
        }
        if (change < tolerance)
            return outside < tolerance;
    }
    return false;
}
