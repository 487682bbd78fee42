#include "meshes/geotiff.h"

#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

#include "base/files.h"
#include "base/memory.h"

enum tag {
    PIXEL_SCALE = 33550,
    TIE_POINT = 33922,
    TRANSFORMATION = 34264,
    KEY_DIRECTORY = 34735,
    KEY_TEXTS = 34737,
    NO_DATA = 42113,
};

enum geo_key {
    MODEL_TYPE = 1024,
    RASTER_TYPE = 1025,
    PROJECTED_CRS = 3072,
    PROJECTED_CITATION = 3073,
};

enum {
    MODEL_PROJECTED = 1,
    PIXEL_IS_AREA = 1,
    USER_DEFINED = 32767
};

static void declare_tags(TIFF *tiff)
{
    static const TIFFFieldInfo tags[] = {
        {PIXEL_SCALE, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "ModelPixelScale"},
        {TIE_POINT, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "ModelTiepoint"},
        {TRANSFORMATION, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "ModelTransformation"},
        {KEY_DIRECTORY, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, "GeoKeyDirectory"},
        {KEY_TEXTS, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "GeoAsciiParams"},
        {NO_DATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "GDALNoDataValue"},
    };
    TIFFMergeFieldInfo(tiff, tags, SFX_COUNT(tags));
}

/* The first row of the file is the domain's last. More programs know a tie point than a matrix. */
static void place(TIFF *tiff, const struct sfx_georeference *map, int rows, const double spacing[2])
{
    double corner[2];
    sfx_map_from_domain(map, (const double[]){0, rows * spacing[1]}, corner);
    if (map->angle == 0) {
        const double scale[] = {spacing[0], spacing[1], 0};
        const double tie[] = {0, 0, 0, corner[0], corner[1], 0};
        TIFFSetField(tiff, PIXEL_SCALE, SFX_COUNT(scale), scale);
        TIFFSetField(tiff, TIE_POINT, SFX_COUNT(tie), tie);
        return;
    }
    const double matrix[4][4] = {
        {spacing[0] * cos(map->angle), spacing[1] * sin(map->angle), 0, corner[0]},
        {spacing[0] * sin(map->angle), -spacing[1] * cos(map->angle), 0, corner[1]},
        {0, 0, 0, 0},
        {0, 0, 0, 1},
    };
    TIFFSetField(tiff, TRANSFORMATION, 16, matrix);
}

/* That of the whole system closes its text; 0 if it has none that a key can hold. */
static uint16_t epsg_code(const char *wkt)
{
    static const char opening[] = "AUTHORITY[\"EPSG\",\"";
    for (const char *at = strstr(wkt, opening); at; at = strstr(at + 1, opening)) {
        char *end;
        long code = strtol(at + strlen(opening), &end, 10);
        if (strcmp(end, "\"]]") == 0 && code > 0 && code < USER_DEFINED)
            return (uint16_t)code;
    }
    return 0;
}

/* A system without a code goes in as text, in the way that GDAL and ArcGIS share. */
static void name_crs(TIFF *tiff, const char *wkt)
{
    uint16_t code = epsg_code(wkt);
    char *text = sfx_format("ESRI PE String = %s|", wkt);
    const uint16_t by_code[] = {PROJECTED_CRS, 0, 1, code};
    const uint16_t by_text[] = {PROJECTED_CITATION, KEY_TEXTS, (uint16_t)strlen(text), 0};
    uint16_t keys[4][4] = {{1, 1, 0, 3},
                           {MODEL_TYPE, 0, 1, code ? MODEL_PROJECTED : USER_DEFINED},
                           {RASTER_TYPE, 0, 1, PIXEL_IS_AREA}};
    memcpy(keys[3], code ? by_code : by_text, sizeof keys[3]);
    TIFFSetField(tiff, KEY_DIRECTORY, 16, keys);
    if (!code)
        TIFFSetField(tiff, KEY_TEXTS, text);
    free(text);
}

static void describe_band(TIFF *tiff, const int cells[2])
{
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, cells[0]);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, cells[1]);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 32);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff, 0));
    TIFFSetField(tiff, NO_DATA, "nan");
}

static bool write_rows(TIFF *tiff, const int cells[2], const double *values)
{
    float *line = sfx_alloc(cells[0], sizeof *line);
    bool written = true;
    for (int row = 0; row < cells[1] && written; row++) {
        for (int i = 0; i < cells[0]; i++)
            line[i] = (float)values[(size_t)(cells[1] - 1 - row) * cells[0] + i];
        written = TIFFWriteScanline(tiff, line, row, 0) == 1;
    }
    free(line);
    return written && TIFFFlush(tiff);
}

int sfx_geotiff_write(const char *path, const struct sfx_georeference *map, const int cells[2],
                      const double spacing[2], const double *values)
{
    char *draft = sfx_draft_path(path);
    TIFFSetErrorHandler(NULL);
    TIFF *tiff = TIFFOpen(draft, "w");
    free(draft);
    if (!tiff)
        return sfx_fail_file("write", path);
    declare_tags(tiff);
    describe_band(tiff, cells);
    place(tiff, map, cells[1], spacing);
    if (map->crs_wkt)
        name_crs(tiff, map->crs_wkt);
    int status = write_rows(tiff, cells, values) ? SFX_OK : sfx_fail_file("write", path);
    TIFFClose(tiff);
    return sfx_draft_finish(path, status);
}
