#include "src/run/surface.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/case/surface_file.h"
#include "src/run/print.h"

static bool has_surface(const struct sfx_solver *solver)
{
    return solver->grid.terrain && solver->grid.terrain->history;
}

static double degrees(double radians)
{
    return radians * 180 / M_PI;
}

void sfx_surface_print(const struct sfx_solver *solver)
{
    if (!has_surface(solver))
        return;
    const struct sfx_terrain *terrain = solver->grid.terrain;
    const struct sfx_georeference *map = &terrain->map;
    const char *quote = map->crs_wkt ? strchr(map->crs_wkt, '"') : NULL;
    const char *name = quote ? quote + 1 : "the raster's own coordinates";
    sfx_say("terrain    %s\n", terrain->history);
    sfx_say("ground     %.0f x %.0f m, %.0f to %.0f m high; steepest slope %.2f (%.0f degrees)\n",
            terrain->size[0], terrain->size[1], terrain->lowest, terrain->lowest + terrain->highest,
            terrain->steepest, degrees(atan(terrain->steepest)));
    sfx_say("map        %.*s; corner at %.1f, %.1f; x points to %.4g degrees\n",
            (int)strcspn(name, "\""), name, map->origin[0], map->origin[1],
            fmod(450 - degrees(map->angle), 360));
    if (terrain->warning)
        sfx_warn("%s", terrain->warning);
}

static bool is_same_file(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* Whether the file gives this ground already. The case's own may be finer than the mesh. */
static bool serves(const char *path, const struct sfx_terrain *terrain)
{
    if (is_same_file(path, terrain->file))
        return true;
    const struct sfx_surface_reader *reader = &sfx_netcdf_surface_reader;
    struct sfx_terrain stored = {0};
    bool same = reader->recognises(path) && reader->read(path, &stored) == SFX_OK &&
                stored.cells[0] == terrain->cells[0] && stored.cells[1] == terrain->cells[1];
    if (same) {
        sfx_terrain_set_ground(&stored, stored.heights);
        same = sfx_terrain_hash(&stored) == sfx_terrain_hash(terrain);
    }
    sfx_terrain_release(&stored);
    return same;
}

int sfx_surface_inspect(const struct sfx_solver *solver, const struct sfx_options *options,
                        const struct sfx_folder *folder)
{
    if (!has_surface(solver) || options->overwrite || folder->resume)
        return SFX_OK;
    char *path = sfx_format("%s/" SFX_SURFACE_NAME, folder->path);
    int status = SFX_OK;
    if (sfx_rank() == 0 && options->folder && sfx_exists(path) &&
        !serves(path, solver->grid.terrain))
        status = sfx_fail(SFX_BAD_INPUT,
                          "%s holds another surface; use --overwrite to replace it, or another "
                          "folder",
                          path);
    free(path);
    return sfx_agree(status);
}

int sfx_surface_save(const struct sfx_solver *solver, const struct sfx_folder *folder)
{
    if (!has_surface(solver))
        return SFX_OK;
    const struct sfx_terrain *terrain = solver->grid.terrain;
    char *path = sfx_format("%s/" SFX_SURFACE_NAME, folder->path);
    bool stays = folder->resume ? sfx_exists(path) : is_same_file(path, terrain->file);
    int status = sfx_rank() == 0 && !stays ? sfx_surface_write(path, terrain) : SFX_OK;
    free(path);
    return sfx_agree(status);
}

static int export_to(const char *path, const struct sfx_terrain *terrain, bool overwrite)
{
    if (sfx_exists(path) && !overwrite)
        return sfx_fail(SFX_BAD_INPUT, "%s exists; give --overwrite to replace it", path);
    const char *slash = strrchr(path, '/');
    char *folder = sfx_format("%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    int status = sfx_make_folders(folder);
    free(folder);
    SFX_TRY(status);
    SFX_TRY(sfx_surface_write(path, terrain));
    sfx_say("surface    %s\n", path);
    return SFX_OK;
}

int sfx_surface_export(const struct sfx_solver *solver, const struct sfx_options *options)
{
    if (!options->folder || !has_surface(solver))
        return SFX_OK;
    const char *dot = strrchr(options->folder, '.');
    bool is_file = dot && strcmp(dot, ".nc") == 0;
    char *path = sfx_format("%s%s", options->folder, is_file ? "" : "/" SFX_SURFACE_NAME);
    int status =
        sfx_rank() == 0 ? export_to(path, solver->grid.terrain, options->overwrite) : SFX_OK;
    free(path);
    return sfx_agree(status);
}
