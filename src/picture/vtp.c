/* Streamlines as VTK XML PolyData, with the arrays appended in binary, each after its size. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "src/picture/picture.h"

enum {
    WORD = 8 /* bytes in every number of the file */
};

static void write_array_tag(FILE *file, const char *type, const char *name, int components,
                            size_t tuples, size_t *offset)
{
    fprintf(file,
            "        <DataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%d\" "
            "format=\"appended\" offset=\"%zu\"/>\n",
            type, name, components, *offset);
    *offset += WORD * (1 + components * tuples);
}

static void write_header(FILE *file, size_t points, size_t lines)
{
    size_t offset = 0;
    fprintf(file,
            "<?xml version=\"1.0\"?>\n"
            "<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"%s\" header_type=\"UInt64\">\n"
            "  <PolyData>\n"
            "    <Piece NumberOfPoints=\"%zu\" NumberOfLines=\"%zu\">\n"
            "      <PointData Scalars=\"speed\">\n",
            __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "LittleEndian" : "BigEndian", points,
            lines);
    write_array_tag(file, "Float64", "speed", 1, points, &offset);
    fputs("      </PointData>\n      <Points>\n", file);
    write_array_tag(file, "Float64", "Points", 3, points, &offset);
    fputs("      </Points>\n      <Lines>\n", file);
    write_array_tag(file, "Int64", "connectivity", 1, points, &offset);
    write_array_tag(file, "Int64", "offsets", 1, lines, &offset);
    fputs("      </Lines>\n    </Piece>\n  </PolyData>\n", file);
}

static void write_integer(FILE *file, uint64_t value)
{
    fwrite(&value, WORD, 1, file);
}

static void write_point(FILE *file, const struct sfx_streamlines *lines, size_t index)
{
    double point[3] = {lines->points[index][0], lines->position, lines->position};
    point[lines->upright ? 2 : 1] = lines->points[index][1];
    fwrite(point, WORD, 3, file);
}

static void write_arrays(FILE *file, const struct sfx_streamlines *lines, size_t points)
{
    fputs("  <AppendedData encoding=\"raw\">\n_", file);
    write_integer(file, WORD * points);
    for (size_t i = 0; i < points; i++)
        fwrite(&lines->speeds[i], WORD, 1, file);
    write_integer(file, WORD * points * 3);
    for (size_t i = 0; i < points; i++)
        write_point(file, lines, i);
    write_integer(file, WORD * points);
    for (size_t i = 0; i < points; i++)
        write_integer(file, i);
    write_integer(file, WORD * (size_t)lines->count);
    for (int i = 0; i < lines->count; i++)
        write_integer(file, lines->ends[i]);
    fputs("\n  </AppendedData>\n</VTKFile>\n", file);
}

int sfx_streamlines_write(const struct sfx_streamlines *lines, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return sfx_fail(SFX_FAILED, "cannot write %s: %s", path, strerror(errno));
    size_t points = lines->count > 0 ? lines->ends[lines->count - 1] : 0;
    write_header(file, points, lines->count);
    write_arrays(file, lines, points);
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        return sfx_fail(SFX_FAILED, "cannot write %s: %s", path, strerror(errno));
    return SFX_OK;
}
