/* maps.nc, and in maps/ a picture and a GeoTIFF for each height and drawn statistic. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "meshes/geotiff.h"
#include "src/output/site/parts.h"
#include "src/output/site/sheet.h"
#include "src/picture/picture.h"

struct maps {
    struct sfx_sheet sheet;
    size_t area;
    int heights;
    double *values; /* by statistic and height */
    double *ground;
};

static const double *layer(const struct maps *maps, int statistic, int height)
{
    return maps->values + ((size_t)statistic * maps->heights + height) * maps->area;
}

static int define_axis(struct sfx_nc *file, const struct sfx_quantity *quantity, int length,
                       const char *axis, const char *standard_name)
{
    int dimension = sfx_nc_dimension(file, quantity->name, length);
    int variable = sfx_nc_variable(file, quantity, NC_DOUBLE, 1, &dimension);
    sfx_nc_text(file, variable, "axis", axis);
    sfx_nc_text(file, variable, "standard_name", standard_name);
    if (*axis == 'Z')
        sfx_nc_text(file, variable, "positive", "up");
    return dimension;
}

static void define_maps(const struct sfx_site_job *job, const struct maps *maps,
                        struct sfx_nc *file)
{
    static const struct sfx_quantity height = {"height", "m", "height above the ground"};
    static const struct sfx_quantity north = {"y", "m", "north on the map"};
    static const struct sfx_quantity east = {"x", "m", "east on the map"};
    static const struct sfx_quantity ground = {"terrain", "m", "true height of the ground"};
    static const struct sfx_quantity speed = {"reference_speed", "m s-1",
                                              "mean speed that speed_up refers to"};
    sfx_nc_title(file, job->solver->description);
    sfx_nc_text(file, NC_GLOBAL, "speed_up_reference", job->site->reference);
    int dimensions[3];
    dimensions[0] = define_axis(file, &height, maps->heights, "Z", "height");
    dimensions[1] = define_axis(file, &north, maps->sheet.cells[1], "Y", "projection_y_coordinate");
    dimensions[2] = define_axis(file, &east, maps->sheet.cells[0], "X", "projection_x_coordinate");
    for (int i = 0; i < job->site->statistic_count; i++)
        sfx_site_variable(job, file, &sfx_statistics[i], 3, dimensions);
    sfx_site_variable(job, file, &ground, 2, dimensions + 1);
    sfx_nc_variable(file, &speed, NC_DOUBLE, 1, dimensions);
    SFX_NC(file, ncmpi_enddef(file->id));
}

static void fill_netcdf(const struct sfx_site_job *job, const void *context, struct sfx_nc *file)
{
    const struct maps *maps = context;
    define_maps(job, maps, file);
    for (int axis = 0; axis < 2; axis++) {
        double *centres = sfx_sheet_centres(&maps->sheet, axis);
        sfx_nc_put(file, axis ? "y" : "x", 0, maps->sheet.cells[axis], centres);
        free(centres);
    }
    sfx_nc_put(file, "height", 0, maps->heights, job->site->heights);
    sfx_nc_put(file, "reference_speed", 0, maps->heights, job->means.reference_speeds);
    sfx_nc_put(file, "terrain", 0, maps->sheet.cells[1], maps->ground);
    for (int i = 0; i < job->site->statistic_count; i++)
        sfx_nc_put(file, sfx_statistics[i].name, 0, maps->heights, layer(maps, i, 0));
}

/* Outside the terrain the air is taken to rest, so that the lines stop there. */
static void trace_wind(const struct maps *maps, const struct sfx_plane *plane, int height,
                       struct sfx_streamlines *lines)
{
    double *wind = sfx_alloc(2, maps->area * sizeof *wind);
    for (int axis = 0; axis < 2; axis++) {
        const double *values = layer(maps, SFX_MEAN_EAST + axis, height);
        for (size_t n = 0; n < maps->area; n++)
            wind[axis * maps->area + n] = isnan(values[n]) ? 0 : values[n];
    }
    sfx_streamlines_trace(plane, wind, wind + maps->area, lines);
    free(wind);
}

static char *title_of(const struct sfx_site_job *job, int statistic, int height)
{
    double metres = job->site->heights[height];
    if (statistic == SFX_SPEED_UP)
        return sfx_format("Speed-up at %g m against %.3g m/s, %s", metres,
                          job->means.reference_speeds[height], job->site->reference);
    return sfx_format("%s %g m above the ground, %.5g to %.5g s",
                      statistic == SFX_MEAN_SPEED ? "Mean speed" : "Resolved turbulence intensity",
                      metres, job->means.from, job->means.to);
}

static int draw(const struct sfx_site_job *job, const struct maps *maps, int statistic, int height,
                const char *path)
{
    double *edges[] = {sfx_sheet_edges(&maps->sheet, 0), sfx_sheet_edges(&maps->sheet, 1)};
    const struct sfx_plane plane = {maps->sheet.cells[0], maps->sheet.cells[1], edges[0], edges[1]};
    bool is_speed = statistic == SFX_MEAN_SPEED;
    struct sfx_streamlines lines = {0};
    if (is_speed)
        trace_wind(maps, &plane, height, &lines);
    char *title = title_of(job, statistic, height);
    const struct sfx_picture picture = {.plane = &plane,
                                        .values = layer(maps, statistic, height),
                                        .diverging = statistic == SFX_SPEED_UP,
                                        .title = title,
                                        .x_label = "east (m)",
                                        .y_label = "north (m)",
                                        .value_label = is_speed ? "m/s" : "",
                                        .streamlines = is_speed ? &lines : NULL};
    int status = sfx_picture_write(&picture, path);
    sfx_streamlines_release(&lines);
    free(title);
    free(edges[0]);
    free(edges[1]);
    return status;
}

static char *path_of(const struct sfx_site_job *job, int statistic, int height, const char *suffix)
{
    return sfx_format("%s/maps/%s_%sm.%s", job->folder, sfx_statistics[statistic].name,
                      sfx_number_text(job->site->heights[height]).text, suffix);
}

static int write_layer(const struct sfx_site_job *job, const struct maps *maps, int statistic,
                       int height)
{
    const struct sfx_sheet *sheet = &maps->sheet;
    char *raster = path_of(job, statistic, height, "tif");
    char *picture = path_of(job, statistic, height, "png");
    int status = sfx_geotiff_write(raster, &sheet->map, sheet->cells, sheet->spacing,
                                   layer(maps, statistic, height));
    if (status == SFX_OK && job->pictures && sheet->cells[0] > 1 && sheet->cells[1] > 1)
        status = draw(job, maps, statistic, height, picture);
    free(raster);
    free(picture);
    return status;
}

static int write_layers(const struct sfx_site_job *job, const struct maps *maps)
{
    sfx_site_clear_maps(job->folder);
    if (job->means.to == job->means.from)
        return SFX_OK;
    char *folder = sfx_format("%s/maps", job->folder);
    int status = sfx_make_folders(folder);
    free(folder);
    for (int n = 0; n < SFX_DRAWN_STATISTICS * maps->heights && status == SFX_OK; n++)
        status = write_layer(job, maps, n / maps->heights, n % maps->heights);
    return status;
}

static double *sample_ground(const struct sfx_sheet *sheet)
{
    const struct sfx_terrain *terrain = sheet->terrain;
    int columns = terrain->cells[0];
    double *heights = sfx_alloc(terrain->cells[1], columns * sizeof *heights);
    for (int n = 0; n < columns * terrain->cells[1]; n++)
        heights[n] = terrain->lowest + sfx_terrain_height(terrain, n % columns, n / columns);
    double *ground = sfx_sheet_sample(sheet, heights, 1);
    free(heights);
    return ground;
}

int sfx_maps_write(const struct sfx_site_job *job)
{
    struct maps maps = {sfx_sheet_over(job->solver->grid.terrain),
                        .heights = job->site->height_count};
    maps.area = (size_t)maps.sheet.cells[0] * maps.sheet.cells[1];
    maps.values =
        sfx_sheet_sample(&maps.sheet, job->means.maps, job->site->statistic_count * maps.heights);
    maps.ground = sample_ground(&maps.sheet);
    int status = sfx_site_netcdf(job, "maps.nc", true, fill_netcdf, &maps);
    if (status == SFX_OK)
        status = write_layers(job, &maps);
    free(maps.values);
    free(maps.ground);
    return status;
}

static bool is_map_name(const char *name)
{
    for (int i = 0; i < SFX_DRAWN_STATISTICS; i++) {
        size_t length = strlen(sfx_statistics[i].name);
        if (strncmp(name, sfx_statistics[i].name, length) != 0 || name[length] != '_')
            continue;
        char *rest;
        return strtod(name + length + 1, &rest) > 0 &&
               (strcmp(rest, "m.png") == 0 || strcmp(rest, "m.tif") == 0);
    }
    return false;
}

void sfx_site_clear_maps(const char *folder)
{
    char *path = sfx_format("%s/maps", folder);
    DIR *listing = opendir(path);
    if (listing) {
        for (struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
            if (is_map_name(entry->d_name))
                unlinkat(dirfd(listing), entry->d_name, 0);
        }
        closedir(listing);
        rmdir(path);
    }
    free(path);
}
