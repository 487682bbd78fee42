#include "src/case/surface_file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/memory.h"
#include "src/output/netcdf.h"

/* NC_NOERR is SFX_OK, so SFX_TRY passes on the errors of PnetCDF in the static functions here. */

static const char maker[] = "Starflux";
static const char *const axis_names[] = {"x", "y"};

static int connect(const char *path, int mode, int *file,
                   int (*open)(MPI_Comm, const char *, int, MPI_Info, int *))
{
    char *literal = sfx_mpi_io_path(path);
    int error = open(MPI_COMM_SELF, literal, mode, MPI_INFO_NULL, file);
    free(literal);
    return error;
}

static int put_text(int file, int variable, const char *name, const char *text)
{
    return ncmpi_put_att_text(file, variable, name, (MPI_Offset)strlen(text), text);
}

static int put_numbers(int file, const char *name, int count, const double *numbers)
{
    return ncmpi_put_att_double(file, NC_GLOBAL, name, NC_DOUBLE, count, numbers);
}

static int define_length(int file, const char *name, const char *description, int rank,
                         const int *dimensions)
{
    int variable;
    SFX_TRY(ncmpi_def_var(file, name, NC_DOUBLE, rank, dimensions, &variable));
    SFX_TRY(put_text(file, variable, "units", "m"));
    return put_text(file, variable, "long_name", description);
}

static int define(int file, const struct sfx_terrain *terrain)
{
    int plane[2];
    for (int axis = 0; axis < 2; axis++) {
        int *dimension = &plane[1 - axis];
        SFX_TRY(ncmpi_def_dim(file, axis_names[axis], terrain->cells[axis], dimension));
        SFX_TRY(define_length(file, axis_names[axis], "distance from the corner", 1, dimension));
    }
    SFX_TRY(define_length(file, "terrain", "height of the ground", 2, plane));
    if (terrain->roughness)
        SFX_TRY(define_length(file, "z0", "roughness length", 2, plane));
    SFX_TRY(put_text(file, NC_GLOBAL, "Conventions", "CF-1.8"));
    SFX_TRY(put_text(file, NC_GLOBAL, "source", maker));
    SFX_TRY(put_numbers(file, "domain_size", 2, terrain->size));
    SFX_TRY(put_numbers(file, "map_origin", 2, terrain->map.origin));
    SFX_TRY(put_numbers(file, "map_angle", 1, &terrain->map.angle));
    if (terrain->map.crs_wkt)
        SFX_TRY(put_text(file, NC_GLOBAL, "crs_wkt", terrain->map.crs_wkt));
    return ncmpi_enddef(file);
}

static int put_values(int file, const char *name, const double *values)
{
    int variable;
    SFX_TRY(ncmpi_inq_varid(file, name, &variable));
    return ncmpi_put_var_double_all(file, variable, values);
}

/* `values` has room for a number per column. */
static int write_all(int file, const struct sfx_terrain *terrain, double *values)
{
    SFX_TRY(define(file, terrain));
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i < terrain->cells[axis]; i++)
            values[i] = (i + 0.5) * sfx_terrain_spacing(terrain, axis);
        SFX_TRY(put_values(file, axis_names[axis], values));
    }
    for (size_t column = 0; column < sfx_terrain_columns(terrain); column++)
        values[column] = terrain->lowest + (terrain->heights ? terrain->heights[column] : 0);
    SFX_TRY(put_values(file, "terrain", values));
    return terrain->roughness ? put_values(file, "z0", terrain->roughness) : NC_NOERR;
}

int sfx_surface_write(const char *path, const struct sfx_terrain *terrain)
{
    char *draft = sfx_draft_path(path);
    double *values = sfx_alloc(sfx_terrain_columns(terrain), sizeof *values);
    int file;
    int error = connect(draft, NC_CLOBBER | NC_64BIT_OFFSET, &file, ncmpi_create);
    if (!error) {
        error = write_all(file, terrain, values);
        int closing = ncmpi_close(file);
        error = error ? error : closing;
    }
    free(values);
    free(draft);
    return sfx_draft_finish(
        path,
        error ? sfx_fail(SFX_FAILED, "cannot write %s: %s", path, ncmpi_strerror(error)) : SFX_OK);
}

/* NULL if there is none. */
static char *get_text(int file, const char *name)
{
    MPI_Offset length;
    if (ncmpi_inq_attlen(file, NC_GLOBAL, name, &length) != NC_NOERR)
        return NULL;
    char *text = sfx_alloc(length + 1, 1);
    ncmpi_get_att_text(file, NC_GLOBAL, name, text);
    return text;
}

/* Leaves the numbers as they are if the file has none. */
static void get_numbers(int file, const char *name, int count, double *numbers)
{
    MPI_Offset length;
    if (ncmpi_inq_attlen(file, NC_GLOBAL, name, &length) == NC_NOERR && length == count)
        ncmpi_get_att_double(file, NC_GLOBAL, name, numbers);
}

static bool is_surface_file(const char *path)
{
    int format;
    int file;
    if (ncmpi_inq_file_format(path, &format) != NC_NOERR ||
        connect(path, NC_NOWRITE, &file, ncmpi_open) != NC_NOERR)
        return false;
    char *source = get_text(file, "source");
    bool ours = source && strncmp(source, maker, strlen(maker)) == 0;
    free(source);
    ncmpi_close(file);
    return ours;
}

/* PnetCDF reads past the end of a truncated file without a word, so its length is checked here. */
static int get_values(int file, off_t file_bytes, const char *name, int rank, const int *dimensions,
                      double **values)
{
    int variable;
    int found_rank;
    int found[2];
    MPI_Offset offset;
    MPI_Offset count = 1;
    nc_type type;
    SFX_TRY(ncmpi_inq_varid(file, name, &variable));
    SFX_TRY(ncmpi_inq_varndims(file, variable, &found_rank));
    if (found_rank != rank)
        return NC_EBADDIM;
    SFX_TRY(ncmpi_inq_var(file, variable, NULL, &type, NULL, found, NULL));
    for (int i = 0; i < rank; i++) {
        MPI_Offset length;
        SFX_TRY(ncmpi_inq_dimlen(file, found[i], &length));
        if (found[i] != dimensions[i] || length < 1 || length > 1 << 16)
            return NC_EBADDIM;
        count *= length;
    }
    SFX_TRY(ncmpi_inq_varoffset(file, variable, &offset));
    if (offset + count * (type == NC_DOUBLE ? 8 : 4) > file_bytes)
        return NC_ETRUNC;
    *values = sfx_alloc(count, sizeof **values);
    return ncmpi_get_var_double_all(file, variable, *values);
}

static int read_all(int file, off_t bytes, struct sfx_terrain *surface)
{
    int plane[2];
    for (int axis = 0; axis < 2; axis++) {
        MPI_Offset length;
        double *centres = NULL;
        SFX_TRY(ncmpi_inq_dimid(file, axis_names[axis], &plane[1 - axis]));
        SFX_TRY(ncmpi_inq_dimlen(file, plane[1 - axis], &length));
        int error = get_values(file, bytes, axis_names[axis], 1, &plane[1 - axis], &centres);
        surface->cells[axis] = (int)length;
        surface->size[axis] = centres ? centres[0] + centres[length - 1] : 0;
        if (centres && !error &&
            fabs(2 * centres[0] * (double)length / surface->size[axis] - 1) > 1e-6)
            error = NC_EINVALCOORDS; /* they do not count from the domain's corner */
        free(centres);
        SFX_TRY(error);
    }
    get_numbers(file, "domain_size", 2, surface->size);
    get_numbers(file, "map_origin", 2, surface->map.origin);
    get_numbers(file, "map_angle", 1, &surface->map.angle);
    surface->map.crs_wkt = get_text(file, "crs_wkt");
    SFX_TRY(get_values(file, bytes, "terrain", 2, plane, &surface->heights));
    int error = get_values(file, bytes, "z0", 2, plane, &surface->roughness);
    return error == NC_ENOTVAR ? NC_NOERR : error;
}

static bool is_sound(const struct sfx_terrain *surface)
{
    const struct sfx_georeference *map = &surface->map;
    double sum = surface->size[0] + surface->size[1] + map->origin[0] + map->origin[1] + map->angle;
    for (size_t column = 0; column < sfx_terrain_columns(surface); column++)
        sum +=
            surface->heights[column] + (surface->roughness ? log(surface->roughness[column]) : 0);
    return isfinite(sum) && surface->size[0] > 0 && surface->size[1] > 0;
}

static int read_surface(const char *path, struct sfx_terrain *surface)
{
    struct stat info;
    int file;
    int error = stat(path, &info) ? NC_ENOENT : connect(path, NC_NOWRITE, &file, ncmpi_open);
    if (!error) {
        error = read_all(file, info.st_size, surface);
        ncmpi_close(file);
    }
    if (error || !is_sound(surface))
        return sfx_fail(SFX_BAD_INPUT,
                        "it holds no whole surface (%s); expected x, y and terrain(y, x), as in a "
                        "run's " SFX_SURFACE_NAME,
                        error ? ncmpi_strerror(error) : "some values are out of range");
    return SFX_OK;
}

const struct sfx_surface_reader sfx_netcdf_surface_reader = {is_surface_file, read_surface};
