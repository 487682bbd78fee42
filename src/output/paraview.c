/* VTK's XML format with raw single-precision data. Every rank writes its tiles into the one file.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/output/output.h"
#include "src/output/writers.h"

/* After the XML come blocks of floats, each behind its length in bytes. */
struct piece {
    MPI_File file;
    int error;
    MPI_Offset start; /* of the blocks */
};

static MPI_Offset block_bytes(size_t floats)
{
    return (MPI_Offset)sizeof(uint64_t) + (MPI_Offset)floats * (MPI_Offset)sizeof(float);
}

static size_t cell_count(const struct sfx_grid *grid)
{
    return (size_t)grid->cells[0] * grid->cells[1] * grid->cells[2];
}

static int corners_along(const struct sfx_grid *grid, int axis)
{
    return axis < sfx_grid_axes(grid) ? grid->cells[axis] + 1 : 1;
}

/* Over terrain the file lists the three coordinates of every corner. */
static size_t floats_per_face(const struct sfx_grid *grid)
{
    return (size_t)3 * corners_along(grid, 0) * corners_along(grid, 1);
}

static const char *suffix_of(const struct sfx_grid *grid)
{
    return sfx_grid_has_relief(grid) ? "vts" : "vtr";
}

static void declare_array(FILE *xml, const char *name, int components, size_t floats,
                          MPI_Offset *offset)
{
    fprintf(xml,
            "<DataArray type=\"Float32\" Name=\"%s\" NumberOfComponents=\"%d\" "
            "format=\"appended\" offset=\"%lld\"/>\n",
            name, components, (long long)*offset);
    *offset += block_bytes(floats);
}

static void declare_geometry(FILE *xml, const struct sfx_grid *grid, MPI_Offset offset)
{
    if (sfx_grid_has_relief(grid)) {
        fputs("<Points>\n", xml);
        declare_array(xml, "Points", 3, floats_per_face(grid) * corners_along(grid, 2), &offset);
        fputs("</Points>\n", xml);
        return;
    }
    static const char *const names[] = {"x", "y", "z"};
    fputs("<Coordinates>\n", xml);
    for (int axis = 0; axis < SFX_COUNT(names); axis++)
        declare_array(xml, names[axis], 1, corners_along(grid, axis), &offset);
    fputs("</Coordinates>\n", xml);
}

static char *format_head(const struct sfx_solver *solver)
{
    const struct sfx_grid *grid = &solver->grid;
    const char *type = sfx_grid_has_relief(grid) ? "StructuredGrid" : "RectilinearGrid";
    char *text = NULL;
    size_t length;
    FILE *xml = open_memstream(&text, &length);
    char *extent =
        sfx_format("0 %d 0 %d 0 %d", grid->cells[0], grid->cells[1], corners_along(grid, 2) - 1);
    fprintf(xml,
            "<?xml version=\"1.0\"?>\n<VTKFile type=\"%s\" version=\"1.0\" "
            "byte_order=\"LittleEndian\" header_type=\"UInt64\">\n"
            "<%s WholeExtent=\"%s\">\n<Piece Extent=\"%s\">\n<CellData>\n",
            type, type, extent, extent);
    MPI_Offset offset = 0;
    for (int i = 0; i < solver->field_count; i++)
        declare_array(xml, solver->fields[i].name, 1, cell_count(grid), &offset);
    fputs("</CellData>\n", xml);
    declare_geometry(xml, grid, offset);
    fprintf(xml, "</Piece>\n</%s>\n<AppendedData encoding=\"raw\">\n_", type);
    fclose(xml);
    free(extent);
    return text;
}

static void put(struct piece *piece, MPI_Offset offset, const void *bytes, size_t count)
{
    if (!piece->error)
        piece->error = MPI_File_write_at(piece->file, piece->start + offset, bytes, (int)count,
                                         MPI_BYTE, MPI_STATUS_IGNORE);
}

static MPI_Offset put_length(struct piece *piece, MPI_Offset offset, size_t floats)
{
    put(piece, offset, &(uint64_t){floats * sizeof(float)}, sizeof(uint64_t));
    return offset + block_bytes(floats);
}

static MPI_Offset put_coordinates(struct piece *piece, MPI_Offset offset, const double *edges,
                                  int count)
{
    float *floats = sfx_alloc(count, sizeof *floats);
    for (int i = 0; i < count; i++)
        floats[i] = (float)edges[i];
    put(piece, offset + block_bytes(0), floats, count * sizeof *floats);
    free(floats);
    return put_length(piece, offset, count);
}

/* All but the fields' values and the corners. */
static void put_frame(struct piece *piece, const struct sfx_solver *solver, const char *head)
{
    static const char tail[] = "\n</AppendedData>\n</VTKFile>\n";
    const struct sfx_grid *grid = &solver->grid;
    put(piece, -piece->start, head, strlen(head));
    MPI_Offset offset = 0;
    for (int i = 0; i < solver->field_count; i++)
        offset = put_length(piece, offset, cell_count(grid));
    if (sfx_grid_has_relief(grid)) {
        offset = put_length(piece, offset, floats_per_face(grid) * corners_along(grid, 2));
    } else {
        for (int axis = 0; axis < SFX_COUNT(grid->edges); axis++)
            offset =
                put_coordinates(piece, offset, grid->edges[axis] ? grid->edges[axis] : &(double){0},
                                corners_along(grid, axis));
    }
    put(piece, offset, tail, strlen(tail));
}

/* The ground at a corner is the mean of the four columns around it. */
static void place_corner(const struct sfx_grid *grid, int i, int j, int k, float *corner)
{
    const struct sfx_terrain *terrain = grid->terrain;
    double ground = 0;
    for (int column = 0; column < 4; column++)
        ground += sfx_terrain_height(terrain, i - column % 2, j - column / 2) / 4;
    corner[0] = (float)grid->edges[0][i];
    corner[1] = (float)grid->edges[1][j];
    corner[2] = (float)(terrain->lowest + sfx_terrain_z(terrain, ground, terrain->faces[k]));
}

/* The ranks take the faces in turn. */
static void put_corners(struct piece *piece, MPI_Offset offset, const struct sfx_grid *grid)
{
    size_t count = floats_per_face(grid);
    float *floats = sfx_alloc(count, sizeof *floats);
    for (int k = sfx_rank(); k < corners_along(grid, 2); k += sfx_rank_count()) {
        float *corner = floats;
        for (int j = 0; j < corners_along(grid, 1); j++) {
            for (int i = 0; i < corners_along(grid, 0); i++, corner += 3)
                place_corner(grid, i, j, k, corner);
        }
        put(piece, offset + block_bytes(k * count), floats, count * sizeof *floats);
    }
    free(floats);
}

/* A tile that spans the grid's width is one run in the file; any other, a run per row. */
static void put_plane(struct piece *piece, const struct sfx_grid *grid,
                      const struct sfx_tile *place, const double *cells, int field, int level)
{
    MPI_Offset offset = field * block_bytes(cell_count(grid));
    int run_rows = place->columns == grid->cells[0] ? SFX_CEIL_DIV(1 << 20, place->columns) : 1;
    run_rows = SFX_MIN(run_rows, place->rows);
    float *floats = sfx_alloc((size_t)run_rows * place->columns, sizeof *floats);
    for (int first = 0; first < place->rows; first += run_rows) {
        size_t count = 0;
        for (int row = first; row < SFX_MIN(first + run_rows, place->rows); row++) {
            const double *line = sfx_grid_line(grid, place, cells, field, row, level);
            for (int column = 0; column < place->columns; column++)
                floats[count++] = (float)line[column];
        }
        size_t rows_before = (size_t)level * grid->cells[1] + place->y0 + first;
        size_t before = rows_before * grid->cells[0] + place->x0;
        put(piece, offset + block_bytes(before), floats, count * sizeof *floats);
    }
    free(floats);
}

static void put_fields(struct piece *piece, const struct sfx_solver *solver,
                       const struct sfx_frame *frame)
{
    const struct sfx_grid *grid = &solver->grid;
    for (int field = 0; field < solver->field_count; field++) {
        for (int level = 0; level < grid->cells[2]; level++) {
            FOR_EACH_TILE (tile, &solver->tiling)
                put_plane(piece, grid, &solver->snapshot.tiles[tile], frame->cells[tile], field,
                          level);
        }
    }
}

static int write_piece(const struct sfx_target *target, const char *path,
                       const struct sfx_frame *frame)
{
    const struct sfx_solver *solver = target->solver;
    const struct sfx_grid *grid = &solver->grid;
    char *head = format_head(solver);
    char *literal = sfx_mpi_io_path(path);
    struct piece piece = {.start = (MPI_Offset)strlen(head)};
    piece.error = MPI_File_open(target->communicator, literal, MPI_MODE_CREATE | MPI_MODE_WRONLY,
                                MPI_INFO_NULL, &piece.file);
    if (!piece.error) {
        piece.error = MPI_File_set_size(piece.file, 0);
        MPI_Barrier(target->communicator);
        if (sfx_rank() == 0)
            put_frame(&piece, solver, head);
        put_fields(&piece, solver, frame);
        if (sfx_grid_has_relief(grid))
            put_corners(&piece, solver->field_count * block_bytes(cell_count(grid)), grid);
        MPI_File_close(&piece.file);
    }
    free(literal);
    free(head);
    if (piece.error)
        return sfx_fail(SFX_FAILED, "cannot write %s; is the disk full?", path);
    return SFX_OK;
}

static int write_collection(const struct sfx_target *target, const struct sfx_records *records)
{
    char *text = NULL;
    size_t length;
    FILE *xml = open_memstream(&text, &length);
    fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n",
          xml);
    for (int i = 0; i < records->count; i++)
        fprintf(xml, "<DataSet timestep=\"%.15g\" file=\"" SFX_PIECE_NAME "\"/>\n",
                records->clocks[i].time, i, suffix_of(&target->solver->grid));
    fputs("</Collection>\n</VTKFile>\n", xml);
    fclose(xml);
    char *path = sfx_format("%s/fields.pvd", target->folder);
    int status = sfx_write_text(path, text);
    free(path);
    free(text);
    return status;
}

static char *piece_path(const struct sfx_target *target, int record)
{
    return sfx_format("%s/" SFX_PIECE_NAME, target->folder, record,
                      suffix_of(&target->solver->grid));
}

static bool remove_piece(const struct sfx_target *target, int record)
{
    char *path = piece_path(target, record);
    bool removed = remove(path) == 0;
    free(path);
    return removed;
}

int sfx_paraview_trim(const struct sfx_target *target, const struct sfx_records *records)
{
    int end = records->count;
    while (sfx_rank() == 0 && remove_piece(target, end))
        end++;
    int status = end > records->count ? write_collection(target, records) : SFX_OK;
    return sfx_agree_on(target->communicator, status);
}

int sfx_paraview_append(const struct sfx_target *target, const struct sfx_records *records,
                        const struct sfx_frame *frame)
{
    MPI_Comm all = target->communicator;
    char *folder = sfx_format("%s/fields", target->folder);
    char *path = piece_path(target, records->count - 1);
    int status = sfx_agree_on(all, sfx_rank() == 0 ? sfx_make_folders(folder) : SFX_OK);
    if (status == SFX_OK)
        status = sfx_agree_on(all, write_piece(target, path, frame));
    if (status == SFX_OK)
        status = sfx_agree_on(all, sfx_rank() == 0 ? write_collection(target, records) : SFX_OK);
    free(path);
    free(folder);
    return status;
}
