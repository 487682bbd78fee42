/* For libFuzzer: any bytes give a consistent mesh or a refusal. docs/install.md has the commands.
 */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "meshes/gmsh.h"

static bool is_index(int index, int count)
{
    return index >= 0 && index < count;
}

static bool face_is_consistent(const struct sfx_macromesh *mesh, int cell, int f)
{
    struct sfx_macroface face = sfx_macroface_of(mesh, cell, f);
    if (face.neighbour < 0)
        return is_index(face.boundary, mesh->boundary_count);
    if (face.neighbour >= mesh->cell_count || face.neighbour_face >= 2 * mesh->dimension)
        return false;
    struct sfx_macroface back = sfx_macroface_of(mesh, face.neighbour, face.neighbour_face);
    bool is_itself = face.neighbour == cell && face.neighbour_face == f;
    return !is_itself && back.neighbour == cell && back.neighbour_face == f &&
           back.periodic == face.periodic;
}

static bool is_consistent(const struct sfx_macromesh *mesh)
{
    static const double centre[3] = {0.5, 0.5, 0.5};
    bool consistent = mesh->cell_count > 0;
    for (int cell = 0; cell < mesh->cell_count; cell++) {
        double jacobian[3][3];
        consistent &= sfx_macromesh_jacobian(mesh, cell, centre, jacobian) > 0;
        consistent &= is_index(sfx_macrocell_region(mesh, cell), mesh->region_count);
        for (int f = 0; f < 2 * mesh->dimension; f++)
            consistent &= face_is_consistent(mesh, cell, f);
    }
    return consistent;
}

/* NOLINTNEXTLINE(readability-identifier-naming) */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *bytes = memcpy(sfx_alloc(size + 1, 1), data, size);
    struct sfx_macromesh mesh;
    sfx_error_set("%s", "");
    int status = sfx_gmsh_parse(&mesh, bytes, size);
    if (status == SFX_OK ? !is_consistent(&mesh) : status != SFX_BAD_INPUT || !*sfx_error_message())
        abort();
    sfx_macromesh_release(&mesh);
    free(bytes);
    return 0;
}
