/* Choosing a map in metres for a raster, and the domain's place on that map. */
#include "base/error.h"

#ifdef SFX_GDAL_LIBRARY
#include <string.h>

#include "base/memory.h"
#include "meshes/raster_source.h"

static OGRSpatialReferenceH new_crs(void)
{
    OGRSpatialReferenceH crs = sfx_gdal.OSRNewSpatialReference(NULL);
    sfx_gdal.OSRSetAxisMappingStrategy(crs, OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
}

static int parse_crs(const char *text, OGRSpatialReferenceH *crs)
{
    *crs = new_crs();
    if (sfx_gdal.OSRSetFromUserInput(*crs, text) == OGRERR_NONE)
        return SFX_OK;
    return sfx_fail(SFX_BAD_INPUT,
                    "the crs '%.200s' is not a known coordinate system; expected a code such as "
                    "EPSG:32612, a PROJ string or WKT",
                    text);
}

static void apply(const double affine[6], const double from[2], double to[2])
{
    to[0] = affine[0] + affine[1] * from[0] + affine[2] * from[1];
    to[1] = affine[3] + affine[4] * from[0] + affine[5] * from[1];
}

static void middle_of(const struct sfx_raster_source *source, double middle[2])
{
    apply(source->from_cells, (const double[]){source->cells[0] / 2.0, source->cells[1] / 2.0},
          middle);
}

static bool looks_like_degrees(const struct sfx_raster_source *source)
{
    const double largest_cell = 0.1; /* 11 km, or else 10 cm */
    double middle[2];
    middle_of(source, middle);
    return hypot(source->from_cells[1], source->from_cells[4]) < largest_cell &&
           fabs(middle[0]) <= 360 && fabs(middle[1]) <= 90;
}

static int find_crs(struct sfx_raster_source *source)
{
    const char *text = source->request->crs;
    if (!text)
        text = sfx_gdal.GDALGetProjectionRef(source->dataset);
    if (!text || !*text)
        text = source->request->fallback_crs;
    if (text && strcmp(text, "local") == 0)
        return SFX_OK;
    if (text && *text)
        SFX_TRY(parse_crs(text, &source->crs));
    if (source->crs && !sfx_gdal.OSRIsGeographic(source->crs) &&
        !sfx_gdal.OSRIsProjected(source->crs)) {
        sfx_gdal.OSRRelease(source->crs);
        source->crs = NULL;
    }
    if (source->crs || !looks_like_degrees(source))
        return SFX_OK;
    return sfx_fail(SFX_BAD_INPUT,
                    "it has no coordinate system, and its cells of %.3g are ambiguous: they look "
                    "like degrees; set mesh.terrain.crs to EPSG:4326 for longitude and latitude, "
                    "or to `local` for metres",
                    hypot(source->from_cells[1], source->from_cells[4]));
}

static bool convert(OGRSpatialReferenceH from, OGRSpatialReferenceH to, double point[2])
{
    OGRCoordinateTransformationH way = sfx_gdal.OCTNewCoordinateTransformation(from, to);
    bool done = way && sfx_gdal.OCTTransform(way, 1, &point[0], &point[1], NULL);
    if (way)
        sfx_gdal.OCTDestroyCoordinateTransformation(way);
    return done;
}

/* A transverse Mercator map about a point, on which north is up and lengths are true. */
static OGRSpatialReferenceH map_about(OGRSpatialReferenceH crs, const double centre[2])
{
    OGRSpatialReferenceH map = new_crs();
    double degrees[2] = {centre[0], centre[1]};
    sfx_gdal.OSRSetWellKnownGeogCS(map, "WGS84");
    if (convert(crs, map, degrees)) {
        sfx_gdal.OSRSetProjCS(map, "Transverse Mercator about the site");
        sfx_gdal.OSRSetTM(map, degrees[1], degrees[0], 1, 0, 0);
    }
    return map;
}

/* Web Mercator's metres, for one, are a third short at 48 degrees of latitude. */
static bool has_true_metres(OGRSpatialReferenceH crs, const double centre[2])
{
    const double step = 100;
    const double tolerance = 0.01;
    if (!sfx_gdal.OSRIsProjected(crs) || sfx_gdal.OSRGetLinearUnits(crs, NULL) != 1)
        return false;
    OGRSpatialReferenceH map = map_about(crs, centre);
    bool is_true = true;
    for (int axis = 0; axis < 2 && sfx_gdal.OSRIsProjected(map); axis++) {
        double point[2] = {centre[0], centre[1]};
        point[axis] += step;
        if (convert(crs, map, point))
            is_true &= fabs(hypot(point[0], point[1]) / step - 1) < tolerance;
    }
    sfx_gdal.OSRRelease(map);
    return is_true;
}

static int connect_map(struct sfx_raster_source *source, OGRSpatialReferenceH map)
{
    source->from_map = sfx_gdal.OCTNewCoordinateTransformation(map, source->crs);
    if (source->from_map)
        return SFX_OK;
    return sfx_fail(SFX_BAD_INPUT, "it cannot be reprojected: %s", sfx_gdal.CPLGetLastErrorMsg());
}

static char *wkt_of(OGRSpatialReferenceH crs)
{
    char *text = NULL;
    sfx_gdal.OSRExportToWkt(crs, &text);
    char *copy = text && *text ? sfx_format("%s", text) : NULL;
    sfx_gdal.VSIFree(text);
    return copy;
}

/* Moves the centre to the map. */
static int reproject(struct sfx_raster_source *source, OGRSpatialReferenceH map, double centre[2])
{
    if (!sfx_gdal.OSRIsProjected(map) || !convert(source->crs, map, centre) ||
        !has_true_metres(map, centre))
        return sfx_fail(SFX_BAD_INPUT, "it cannot be put on a map in true metres; check %s",
                        source->request->map_crs ? "mesh.terrain.map_crs"
                                                 : "that mesh.terrain.crs suits its coordinates");
    return connect_map(source, map);
}

static int choose_map(struct sfx_raster_source *source, double centre[2], char **wkt)
{
    const char *wanted = source->request->map_crs;
    if (!source->crs && wanted)
        return sfx_fail(SFX_BAD_INPUT,
                        "it has no coordinate system to reproject from; give mesh.terrain.crs");
    if (!source->crs || (!wanted && has_true_metres(source->crs, centre))) {
        *wkt = source->crs ? wkt_of(source->crs) : NULL;
        return SFX_OK;
    }
    OGRSpatialReferenceH map = wanted ? NULL : map_about(source->crs, centre);
    int status = wanted ? parse_crs(wanted, &map) : SFX_OK;
    if (status == SFX_OK)
        status = reproject(source, map, centre);
    *wkt = wkt_of(map);
    sfx_gdal.OSRRelease(map);
    return status;
}

/* Where either has no coordinate system, the two are taken to share theirs. */
static int join_map(struct sfx_raster_source *source, const char *wkt)
{
    if (!source->crs || !wkt)
        return SFX_OK;
    OGRSpatialReferenceH map;
    int status = parse_crs(wkt, &map);
    if (status == SFX_OK)
        status = connect_map(source, map);
    sfx_gdal.OSRRelease(map);
    return status;
}

void sfx_raster_locate(const struct sfx_raster_source *source, const double east_north[2],
                       double place[2])
{
    double own[2] = {east_north[0], east_north[1]};
    if (source->from_map && !sfx_gdal.OCTTransform(source->from_map, 1, &own[0], &own[1], NULL))
        own[0] = own[1] = NAN;
    if (source->from_map && sfx_gdal.OSRIsGeographic(source->crs)) {
        double middle[2]; /* longitudes may run from 0 to 360 */
        middle_of(source, middle);
        own[0] -= 360 * round((own[0] - middle[0]) / 360);
    }
    apply(source->to_cells, own, place);
}

static bool holds(const struct sfx_raster_source *source, const double place[2], double margin)
{
    return place[0] >= -margin && place[0] <= source->cells[0] + margin && place[1] >= -margin &&
           place[1] <= source->cells[1] + margin;
}

/* Whether the corners and mid-sides of a rectangle about the origin of `axes` are on the raster,
 * or at most `margin` cells beyond. */
static bool fits(const struct sfx_raster_source *source, const struct sfx_georeference *axes,
                 double width, double height, double margin)
{
    for (int j = -1; j <= 1; j++) {
        for (int i = -1; i <= 1; i++) {
            double point[2];
            double place[2];
            sfx_map_from_domain(axes, (const double[]){i * width / 2, j * height / 2}, point);
            sfx_raster_locate(source, point, place);
            if (!holds(source, place, margin))
                return false;
        }
    }
    return true;
}

/* The largest multiple of a rectangle that fits, up to `high`. */
static double largest_multiple(const struct sfx_raster_source *source,
                               const struct sfx_georeference *axes, double width, double height,
                               double high)
{
    double low = 0;
    for (int halving = 0; halving < 60; halving++) {
        double middle = 0.5 * (low + high);
        *(fits(source, axes, middle * width, middle * height, 1e-9) ? &low : &high) = middle;
    }
    return low;
}

/* To the micrometre, so that a raster's round size stays round. */
static void largest_size(const struct sfx_raster_source *source,
                         const struct sfx_georeference *axes, double size[2])
{
    const double longest = 4e6;
    double width = largest_multiple(source, axes, 1, 0, longest);
    double height = largest_multiple(source, axes, 0, 1, longest);
    double share = largest_multiple(source, axes, width, height, 1);
    size[0] = round(share * width * 1e6) / 1e6;
    size[1] = round(share * height * 1e6) / 1e6;
}

static int check_cover(const struct sfx_raster_source *source, const struct sfx_georeference *axes,
                       const double size[2])
{
    if (source->request->extend || fits(source, axes, size[0], size[1], 0.5))
        return SFX_OK;
    double room[2];
    largest_size(source, axes, room);
    return sfx_fail(SFX_BAD_INPUT,
                    "a domain of %.6g x %.6g m reaches beyond it, where %.0f x %.0f m would fit; "
                    "reduce mesh.size, move mesh.terrain.centre, or set mesh.terrain.extend",
                    size[0], size[1], floor(room[0]), floor(room[1]));
}

static int find_centre(const struct sfx_raster_source *source, double centre[2])
{
    const double *given = source->request->centre;
    middle_of(source, centre);
    if (!given)
        return SFX_OK;
    double place[2];
    apply(source->to_cells, given, place);
    if (!holds(source, place, -1e-3))
        return sfx_fail(SFX_BAD_INPUT,
                        "mesh.terrain.centre [%.10g, %.10g] is outside it; its middle is at "
                        "[%.10g, %.10g]",
                        given[0], given[1], centre[0], centre[1]);
    memcpy(centre, given, 2 * sizeof *centre);
    return SFX_OK;
}

int sfx_raster_place(struct sfx_raster_source *source, struct sfx_terrain *terrain)
{
    struct sfx_georeference axes = {.angle = terrain->map.angle};
    double *size = terrain->size;
    SFX_TRY(find_crs(source));
    if (source->request->placed) {
        SFX_TRY(join_map(source, terrain->map.crs_wkt));
        sfx_map_from_domain(&terrain->map, (const double[]){size[0] / 2, size[1] / 2}, axes.origin);
        return check_cover(source, &axes, size);
    }
    SFX_TRY(find_centre(source, axes.origin));
    SFX_TRY(choose_map(source, axes.origin, &terrain->map.crs_wkt));
    if (size[0] == 0)
        largest_size(source, &axes, size);
    if (!(size[0] > 0 && size[1] > 0))
        return sfx_fail(SFX_BAD_INPUT, "it has no room for a domain about its centre");
    sfx_map_from_domain(&axes, (const double[]){-size[0] / 2, -size[1] / 2}, terrain->map.origin);
    return check_cover(source, &axes, size);
}
#endif
