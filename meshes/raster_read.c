/* Reading the window of a raster file that a domain needs. */
#include "meshes/raster.h"

#include "base/error.h"

#ifdef SFX_GDAL_LIBRARY
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "meshes/raster_source.h"

/* A larger window is thinned as it is read. */
static const double most_cells = 0x1p26;

struct reading {
    struct sfx_raster_source source;
    struct sfx_terrain *terrain;
    struct sfx_raster *raster;
    int first[2], count[2]; /* the window, in the file's cells */
};

static int refuse_unreadable(void)
{
    return sfx_fail(SFX_BAD_INPUT,
                    "GDAL cannot read it: %.600s; expected a raster whose data are in local files",
                    sfx_gdal.CPLGetLastErrorMsg());
}

static int open_source(struct sfx_raster_source *source)
{
    source->dataset = sfx_gdal.GDALOpenEx(source->request->path,
                                          GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, NULL, NULL, NULL);
    if (!source->dataset)
        return refuse_unreadable();
    if (sfx_gdal.GDALGetRasterCount(source->dataset) < 1)
        return sfx_fail(SFX_BAD_INPUT, "it has no band of its own; take one of its data sets out "
                                       "with gdal_translate");
    if (sfx_gdal.GDALGetRasterColorInterpretation(sfx_gdal.GDALGetRasterBand(source->dataset, 1)) ==
        GCI_RedBand)
        return sfx_fail(SFX_BAD_INPUT, "it is a colour picture; expected a band of numbers");
    source->cells[0] = sfx_gdal.GDALGetRasterXSize(source->dataset);
    source->cells[1] = sfx_gdal.GDALGetRasterYSize(source->dataset);
    if (sfx_gdal.GDALGetGeoTransform(source->dataset, source->from_cells) != CE_None ||
        !sfx_gdal.GDALInvGeoTransform(source->from_cells, source->to_cells))
        return sfx_fail(SFX_BAD_INPUT, "it does not say how large its cells are; give it a world "
                                       "file, or corners with gdal_translate -a_ullr");
    return SFX_OK;
}

static int locate_nodes(const struct reading *reading)
{
    const struct sfx_terrain *terrain = reading->terrain;
    struct sfx_raster *raster = reading->raster;
    raster->nodes = sfx_alloc(SFX_RASTER_NODES, sizeof *raster->nodes);
    for (int j = 0; j < SFX_RASTER_NODES; j++) {
        for (int i = 0; i < SFX_RASTER_NODES; i++) {
            double point[2] = {terrain->size[0] * i / SFX_RASTER_SPANS,
                               terrain->size[1] * j / SFX_RASTER_SPANS};
            sfx_map_from_domain(&terrain->map, point, point);
            sfx_raster_locate(&reading->source, point, raster->nodes[j][i]);
            if (!isfinite(raster->nodes[j][i][0] + raster->nodes[j][i][1]))
                return sfx_fail(SFX_BAD_INPUT, "the domain reaches beyond its projection");
        }
    }
    return SFX_OK;
}

static void bound_window(struct reading *reading, int axis)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (int j = 0; j < SFX_RASTER_NODES; j++) {
        for (int i = 0; i < SFX_RASTER_NODES; i++) {
            low = fmin(low, reading->raster->nodes[j][i][axis]);
            high = fmax(high, reading->raster->nodes[j][i][axis]);
        }
    }
    int last = reading->source.cells[axis] - 1;
    reading->first[axis] = (int)fmax(0, fmin(low - 1, last));
    reading->count[axis] = (int)fmax(0, fmin(high + 1, last)) + 1 - reading->first[axis];
}

/* From here on the nodes count the window's cells. */
static void choose_window(struct reading *reading)
{
    struct sfx_raster *raster = reading->raster;
    bound_window(reading, 0);
    bound_window(reading, 1);
    double thinning = ceil(sqrt((double)reading->count[0] * reading->count[1] / most_cells));
    for (int axis = 0; axis < 2; axis++) {
        raster->cells[axis] = (int)ceil(reading->count[axis] / thinning);
        double scale = (double)raster->cells[axis] / reading->count[axis];
        for (int j = 0; j < SFX_RASTER_NODES; j++)
            for (int i = 0; i < SFX_RASTER_NODES; i++)
                raster->nodes[j][i][axis] =
                    (raster->nodes[j][i][axis] - reading->first[axis]) * scale;
    }
}

static int read_window(const struct reading *reading, GDALRasterBandH band, GDALDataType type,
                       void *items)
{
    const int *cells = reading->raster->cells;
    sfx_gdal.CPLErrorReset();
    CPLErr error = sfx_gdal.GDALRasterIO(band, GF_Read, reading->first[0], reading->first[1],
                                         reading->count[0], reading->count[1], items, cells[0],
                                         cells[1], type, 0, 0);
    return error == CE_None ? SFX_OK : refuse_unreadable();
}

static int apply_mask(const struct reading *reading, GDALRasterBandH band)
{
    struct sfx_raster *raster = reading->raster;
    unsigned char *valid = sfx_alloc(sfx_raster_count(raster), 1);
    int status = read_window(reading, sfx_gdal.GDALGetMaskBand(band), GDT_Byte, valid);
    for (size_t cell = 0; cell < sfx_raster_count(raster); cell++)
        if (!valid[cell])
            raster->values[cell] = NAN;
    free(valid);
    return status;
}

/* Reprojection leaves unmarked zeros along the edges. A real sea has a shore near its level. */
static bool zeros_are_missing(const struct sfx_raster *raster)
{
    const float lowest_inland = 100;
    size_t zeros = 0;
    for (size_t cell = 0; cell < sfx_raster_count(raster); cell++) {
        if (raster->values[cell] == 0)
            zeros++;
        else if (raster->values[cell] < lowest_inland)
            return false;
    }
    return zeros > 0 && zeros < sfx_raster_count(raster) / 2;
}

static double metres_per_unit(const char *unit)
{
    static const char *const feet[] = {"ft", "foot", "feet", "US survey foot", "us-ft", "ftUS"};
    for (int i = 0; i < SFX_COUNT(feet); i++)
        if (strcasecmp(unit, feet[i]) == 0)
            return i < 3 ? 0.3048 : 1200.0 / 3937;
    return 1;
}

static int read_values(const struct reading *reading)
{
    struct sfx_raster *raster = reading->raster;
    GDALRasterBandH band = sfx_gdal.GDALGetRasterBand(reading->source.dataset, 1);
    float missing = (float)reading->source.request->missing;
    raster->values = sfx_alloc(sfx_raster_count(raster), sizeof *raster->values);
    SFX_TRY(read_window(reading, band, GDT_Float32, raster->values));
    if (sfx_gdal.GDALGetMaskFlags(band) != GMF_ALL_VALID) {
        SFX_TRY(apply_mask(reading, band));
    } else if (isnan(missing) && zeros_are_missing(raster)) {
        raster->zeros_were_missing = true;
        missing = 0;
    }
    double unit = metres_per_unit(sfx_gdal.GDALGetRasterUnitType(band));
    double scale = unit * sfx_gdal.GDALGetRasterScale(band, NULL);
    double offset = unit * sfx_gdal.GDALGetRasterOffset(band, NULL);
    for (size_t cell = 0; cell < sfx_raster_count(raster); cell++) {
        float value = raster->values[cell];
        raster->values[cell] =
            value == missing || isinf(value) ? NAN : (float)(offset + scale * value);
    }
    return SFX_OK;
}

static int read_source(struct reading *reading)
{
    SFX_TRY(open_source(&reading->source));
    SFX_TRY(sfx_raster_place(&reading->source, reading->terrain));
    SFX_TRY(locate_nodes(reading));
    choose_window(reading);
    return read_values(reading);
}

static int read_and_close(void *context)
{
    struct reading *reading = context;
    struct sfx_raster_source *source = &reading->source;
    int status = read_source(reading);
    if (source->from_map)
        sfx_gdal.OCTDestroyCoordinateTransformation(source->from_map);
    if (source->crs)
        sfx_gdal.OSRRelease(source->crs);
    if (source->dataset)
        sfx_gdal.GDALClose(source->dataset);
    return status;
}

const char *sfx_raster_gdal_version(void)
{
    return GDAL_RELEASE_NAME;
}

int sfx_raster_read(const struct sfx_raster_request *request, struct sfx_terrain *terrain,
                    struct sfx_raster *raster)
{
    *raster = (struct sfx_raster){0};
    return sfx_gdal_run(read_and_close, &(struct reading){{request}, terrain, raster});
}

#else

const char *sfx_raster_gdal_version(void)
{
    return NULL;
}

int sfx_raster_read(const struct sfx_raster_request *request, struct sfx_terrain *terrain,
                    struct sfx_raster *raster)
{
    (void)request;
    (void)terrain;
    *raster = (struct sfx_raster){0};
    return sfx_fail(SFX_BAD_INPUT,
                    "this build has no GDAL to read rasters with; run `scripts/setup --gdal`, or "
                    "name the surface.nc that a run or `starflux check CASE -o surface.nc` wrote "
                    "in a build that has it");
}

#endif
