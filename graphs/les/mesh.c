/* The levels and the ground, from the case. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "codelets/grid/tagged.h"
#include "graphs/les/parts.h"
#include "graphs/les/terrain_file.h"

enum {
    GROUND_NOISE = 64
};

static const char height_key[] = "mesh.terrain.height";

/* Beyond this, the explicit cross terms and the pressure solve are no longer to be trusted. */
static const double steepest_allowed = 3;

static int read_levels(struct sfx_les *les)
{
    const struct sfx_settings *settings = les->settings;
    struct sfx_terrain *terrain = &les->domain.terrain;
    double even = terrain->size[2] / terrain->cells[2];
    double first =
        sfx_has(settings, "mesh.first_cell") ? sfx_number(settings, "mesh.first_cell") : even;
    bool both_ends = sfx_choice(settings, "mesh.stretch") == 1;
    if (first > even * (1 + 1e-9))
        return sfx_refuse(settings, "mesh.first_cell",
                          "%g is more than %d equal levels would have; use at most %g", first,
                          terrain->cells[2], even);
    bool stretched = first < even * (1 - 1e-9);
    if (stretched && (terrain->cells[2] < 2 + both_ends || first < 1e-4 * even))
        return sfx_refuse(
            settings, "mesh.first_cell",
            "%d levels cannot grow from %g to fill %g; use more, or a thicker first cell",
            terrain->cells[2], first, terrain->size[2]);
    sfx_terrain_set_levels(terrain, stretched ? first : 0, both_ends);
    return SFX_OK;
}

static int sample_ground(struct sfx_les *les, const char *key)
{
    struct sfx_terrain *terrain = &les->domain.terrain;
    if (!sfx_has(les->settings, key))
        return SFX_OK;
    double *heights = sfx_alloc((size_t)terrain->cells[0] * terrain->cells[1], sizeof *heights);
    struct sfx_les_sampler sampler =
        sfx_les_sampler_open(les, sfx_field(les->settings, key), GROUND_NOISE, 0);
    int status = SFX_OK;
    for (int j = 0; j < terrain->cells[1]; j++) {
        for (int i = 0; i < terrain->cells[0] && status == SFX_OK; i++)
            status = sfx_les_sample(&sampler, i + 0.5, j + 0.5, 0,
                                    &heights[(size_t)j * terrain->cells[0] + i]);
    }
    sfx_les_sampler_close(&sampler);
    sfx_terrain_set_ground(terrain, heights);
    return status;
}

static int check_ground(const struct sfx_les *les, const char *key, const char *remedy)
{
    const struct sfx_terrain *terrain = &les->domain.terrain;
    if (terrain->highest >= terrain->size[2])
        return sfx_refuse(les->settings, key,
                          "the grid folds: the ground rises %g above its lowest point, and the top "
                          "is at %g; raise mesh.top",
                          terrain->highest, terrain->size[2]);
    if (terrain->steepest > steepest_allowed)
        return sfx_refuse(les->settings, key, "the steepest slope is %.3g and the limit %g; %s",
                          terrain->steepest, steepest_allowed, remedy);
    return SFX_OK;
}

static int read_ground(struct sfx_les *les)
{
    struct sfx_terrain *terrain = &les->domain.terrain;
    SFX_TRY(sfx_les_read_terrain_file(les->settings, terrain));
    if (!sfx_has(les->settings, SFX_LES_TERRAIN_FILE)) {
        SFX_TRY(sample_ground(les, height_key));
        return check_ground(les, height_key,
                            "smooth the ground, and make it meet itself across periodic sides");
    }
    les->solver.mesh_hash = sfx_terrain_hash(terrain);
    return check_ground(les, SFX_LES_TERRAIN_FILE,
                        "set mesh.terrain.max_slope or mesh.terrain.smooth, or "
                        "mesh.terrain.missing if a value marks gaps");
}

int sfx_les_read_mesh(struct sfx_les *les)
{
    const struct sfx_settings *settings = les->settings;
    struct sfx_terrain *terrain = &les->domain.terrain;
    int sizes = sfx_has(settings, "mesh.size") ? sfx_list_length(settings, "mesh.size") : 0;
    if (sizes == 0 && !sfx_has(settings, SFX_LES_TERRAIN_FILE))
        return sfx_refuse(settings, "mesh.size",
                          "is missing; give the sizes along x, y and z, or mesh.terrain.file");
    for (int axis = 0; axis < 3; axis++) {
        terrain->cells[axis] = (int)sfx_list(settings, "mesh.cells")[axis];
        terrain->size[axis] = axis < sizes ? sfx_list(settings, "mesh.size")[axis] : 0;
    }
    if (sfx_has(settings, "mesh.top")) {
        if (sizes == 3 && terrain->size[2] != sfx_number(settings, "mesh.top"))
            return sfx_refuse(settings, "mesh.top",
                              "%g differs from the %g of mesh.size; give only one of them",
                              sfx_number(settings, "mesh.top"), terrain->size[2]);
        terrain->size[2] = sfx_number(settings, "mesh.top");
    } else if (sizes == 0) {
        return sfx_refuse(settings, "mesh.top", "is missing; give it in m above the lowest ground");
    } else if (sizes < 3) {
        return sfx_refuse(settings, "mesh.size", "needs a third size, or mesh.top");
    }
    /* Offsets within a row of a tile are 32-bit, and a rate's tag names its cell. */
    double in_row = (double)terrain->cells[0] * terrain->cells[2];
    if (in_row > 0x1p27 || in_row * terrain->cells[1] > ldexp(1, SFX_TAG_BITS))
        return sfx_refuse(settings, "mesh.cells",
                          "the limits are 2^27 cells in an x-z plane and 2^%d in all",
                          SFX_TAG_BITS);
    terrain->periodic[0] = les->walls[SFX_XMIN].type == SFX_LES_PERIODIC;
    terrain->periodic[1] = les->walls[SFX_YMIN].type == SFX_LES_PERIODIC;
    SFX_TRY(read_levels(les));
    return read_ground(les);
}
