#include "graphs/les/terrain_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/surface_reader.h"
#include "meshes/raster.h"
#include "meshes/terrain_shape.h"

#define KEY(name) "mesh.terrain." name

enum edges {
    EDGES_PERIODIC,
    EDGES_FLAT,
    EDGES_KEEP
};

/* The first of the keys that prepare a raster which the case gives, or NULL. */
static const char *given_preparation(const struct sfx_settings *settings)
{
    static const char *const keys[] = {KEY("crs"),       KEY("map_crs"),  KEY("centre"),
                                       KEY("wind_from"), KEY("extend"),   KEY("missing"),
                                       KEY("edges"),     KEY("blend"),    KEY("smooth"),
                                       KEY("max_slope"), KEY("roughness")};
    for (int i = 0; i < SFX_COUNT(keys); i++)
        if (sfx_has(settings, keys[i]))
            return keys[i];
    return NULL;
}

static double number_or(const struct sfx_settings *settings, const char *key, double fallback)
{
    return sfx_has(settings, key) ? sfx_number(settings, key) : fallback;
}

static const char *text_or_null(const struct sfx_settings *settings, const char *key)
{
    return sfx_has(settings, key) ? sfx_text(settings, key) : NULL;
}

static int blame_file(const struct sfx_settings *settings, const char *key)
{
    return sfx_refuse(settings, key, "%s: %s", sfx_file(settings, key), sfx_error_message());
}

static struct sfx_raster_request request_for(const struct sfx_settings *settings, const char *key)
{
    return (struct sfx_raster_request){
        .path = sfx_file(settings, key),
        .missing = NAN,
        .extend = sfx_has(settings, KEY("extend")) && sfx_flag(settings, KEY("extend")),
    };
}

static int fill(struct sfx_raster *raster, const char *what, struct sfx_terrain *terrain)
{
    size_t missing = sfx_raster_fill(raster);
    if (missing == sfx_raster_count(raster))
        return sfx_fail(SFX_BAD_INPUT, "all of its cells under the domain are missing");
    if (missing > 0)
        sfx_append(&terrain->history, "; %zu missing %s (%.2g%%) filled%s", missing, what,
                   100.0 * (double)missing / (double)sfx_raster_count(raster),
                   raster->zeros_were_missing ? ", taking 0 for missing" : "");
    return SFX_OK;
}

static int read_heights(const struct sfx_settings *settings, struct sfx_terrain *terrain)
{
    struct sfx_raster_request request = request_for(settings, KEY("file"));
    request.crs = text_or_null(settings, KEY("crs"));
    request.map_crs = text_or_null(settings, KEY("map_crs"));
    request.centre = sfx_has(settings, KEY("centre")) ? sfx_list(settings, KEY("centre")) : NULL;
    request.missing = number_or(settings, KEY("missing"), NAN);
    double turn = remainder(270 - number_or(settings, KEY("wind_from"), 270), 360);
    terrain->map.angle = turn * M_PI / 180;
    struct sfx_raster raster;
    int status = sfx_raster_read(&request, terrain, &raster);
    if (status == SFX_OK)
        status = fill(&raster, "cells", terrain);
    if (status == SFX_OK)
        terrain->heights = sfx_raster_resample(&raster, terrain->cells);
    sfx_raster_release(&raster);
    return status == SFX_OK ? SFX_OK : blame_file(settings, KEY("file"));
}

/* The drag goes with the logarithm of z0, so that is what is filled and averaged. */
static int take_logarithms(struct sfx_raster *raster)
{
    for (size_t cell = 0; cell < sfx_raster_count(raster); cell++) {
        if (raster->values[cell] <= 0)
            return sfx_fail(SFX_BAD_INPUT,
                            "it holds a roughness length of %g; expected positive metres, such as "
                            "0.0002 for water",
                            raster->values[cell]);
        raster->values[cell] = logf(raster->values[cell]);
    }
    return SFX_OK;
}

static int resample_roughness(struct sfx_raster *raster, struct sfx_terrain *terrain)
{
    SFX_TRY(take_logarithms(raster));
    SFX_TRY(fill(raster, "roughness cells", terrain));
    terrain->roughness = sfx_raster_resample(raster, terrain->cells);
    for (size_t column = 0; column < sfx_terrain_columns(terrain); column++)
        terrain->roughness[column] = exp(terrain->roughness[column]);
    return SFX_OK;
}

static int read_roughness(const struct sfx_settings *settings, struct sfx_terrain *terrain)
{
    if (!sfx_has(settings, KEY("roughness")))
        return SFX_OK;
    struct sfx_raster_request request = request_for(settings, KEY("roughness"));
    request.fallback_crs = text_or_null(settings, KEY("crs"));
    request.placed = true;
    struct sfx_raster raster;
    int status = sfx_raster_read(&request, terrain, &raster);
    if (status == SFX_OK)
        status = resample_roughness(&raster, terrain);
    sfx_raster_release(&raster);
    return status == SFX_OK ? SFX_OK : blame_file(settings, KEY("roughness"));
}

static int blend(const struct sfx_settings *settings, struct sfx_terrain *terrain)
{
    enum edges edges =
        sfx_has(settings, KEY("edges")) ? sfx_choice(settings, KEY("edges")) : EDGES_PERIODIC;
    bool periodic = edges == EDGES_PERIODIC && (terrain->periodic[0] || terrain->periodic[1]);
    if (edges != EDGES_FLAT && !periodic && sfx_has(settings, KEY("blend")))
        return sfx_refuse(settings, KEY("blend"),
                          "no side is blended; set mesh.terrain.edges to flat, or leave it out");
    double widths[2];
    for (int axis = 0; axis < 2; axis++) {
        widths[axis] = number_or(settings, KEY("blend"), 0.1 * terrain->size[axis]);
        if (widths[axis] > terrain->size[axis] / 2)
            return sfx_refuse(settings, KEY("blend"), "%g is more than half the domain's %g m",
                              widths[axis], terrain->size[axis]);
    }
    if (periodic)
        sfx_terrain_blend_periodic(terrain, widths);
    if (edges == EDGES_FLAT)
        sfx_terrain_blend_flat(terrain, widths);
    if (periodic || edges == EDGES_FLAT)
        sfx_append(&terrain->history, "; edges blended %s", periodic ? "periodic" : "flat");
    return SFX_OK;
}

static void smooth(const struct sfx_settings *settings, struct sfx_terrain *terrain)
{
    double before = sfx_terrain_steepest(terrain);
    double width = number_or(settings, KEY("smooth"), 0);
    sfx_terrain_smooth(terrain, width);
    if (sfx_has(settings, KEY("max_slope")))
        width =
            hypot(width, sfx_terrain_limit_slope(terrain, sfx_number(settings, KEY("max_slope"))));
    if (width > 0)
        sfx_append(&terrain->history, "; smoothed over %.4g m from a slope of %.2f", width, before);
}

static int prepare_raster(const struct sfx_settings *settings, struct sfx_terrain *terrain)
{
    SFX_TRY(read_heights(settings, terrain));
    SFX_TRY(blend(settings, terrain));
    smooth(settings, terrain);
    return read_roughness(settings, terrain);
}

static int regrid(const struct sfx_terrain *surface, struct sfx_terrain *terrain)
{
    struct sfx_raster raster;
    sfx_append(&terrain->history, "; resampled from %d x %d columns", surface->cells[0],
               surface->cells[1]);
    sfx_raster_cover(&raster, surface->cells, surface->heights);
    terrain->heights = sfx_raster_resample(&raster, terrain->cells);
    sfx_raster_release(&raster);
    if (!surface->roughness)
        return SFX_OK;
    sfx_raster_cover(&raster, surface->cells, surface->roughness);
    int status = resample_roughness(&raster, terrain);
    sfx_raster_release(&raster);
    return status;
}

/* Takes from the surface what it can use as it is. */
static int adopt(struct sfx_terrain *surface, struct sfx_terrain *terrain)
{
    for (int axis = 0; axis < 2; axis++) {
        if (terrain->size[axis] > 0 && fabs(terrain->size[axis] / surface->size[axis] - 1) > 1e-9)
            return sfx_fail(SFX_BAD_INPUT,
                            "it was prepared for a domain of %.10g x %.10g m; leave mesh.size "
                            "out, or prepare it again",
                            surface->size[0], surface->size[1]);
        terrain->size[axis] = surface->size[axis];
    }
    terrain->map = surface->map;
    surface->map.crs_wkt = NULL;
    if (memcmp(surface->cells, terrain->cells, 2 * sizeof *terrain->cells) != 0)
        return regrid(surface, terrain);
    terrain->heights = surface->heights;
    terrain->roughness = surface->roughness;
    surface->heights = surface->roughness = NULL;
    return SFX_OK;
}

/* The case that prepared a surface can name it in the raster's place and change nothing else. */
static int read_prepared(const struct sfx_settings *settings, struct sfx_terrain *terrain)
{
    struct sfx_terrain surface = {0};
    terrain->warning =
        given_preparation(settings)
            ? "mesh.terrain.file is a prepared surface, so the other keys of mesh.terrain are "
              "not applied again"
            : NULL;
    int status = sfx_surface_reader->read(sfx_file(settings, KEY("file")), &surface);
    if (status == SFX_OK)
        status = adopt(&surface, terrain);
    sfx_terrain_release(&surface);
    return status == SFX_OK ? SFX_OK : blame_file(settings, KEY("file"));
}

int sfx_les_read_terrain_file(const struct sfx_settings *settings, struct sfx_terrain *terrain)
{
    if (!sfx_has(settings, KEY("file"))) {
        const char *key = given_preparation(settings);
        return key ? sfx_refuse(settings, key, "needs a raster in mesh.terrain.file") : SFX_OK;
    }
    const char *path = sfx_file(settings, KEY("file"));
    terrain->file = path;
    terrain->history = sfx_format("%s", strrchr(path, '/') + 1);
    bool prepared = sfx_surface_reader && sfx_surface_reader->recognises(path);
    SFX_TRY(prepared ? read_prepared(settings, terrain) : prepare_raster(settings, terrain));
    /* Floats keep every bit when the lowest is taken off and, for a surface file, added again. */
    for (size_t column = 0; column < sfx_terrain_columns(terrain); column++)
        terrain->heights[column] = (float)terrain->heights[column];
    sfx_terrain_set_ground(terrain, terrain->heights);
    return SFX_OK;
}
