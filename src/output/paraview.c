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
    return (size_t)grid->cells[0] * grid->cells[1];
}

static void declare_array(FILE *xml, const char *name, size_t floats, MPI_Offset *offset)
{
    fprintf(xml, "<DataArray type=\"Float32\" Name=\"%s\" format=\"appended\" offset=\"%lld\"/>\n",
            name, (long long)*offset);
    *offset += block_bytes(floats);
}

static char *format_head(const struct sfx_solver *solver)
{
    const struct sfx_grid *grid = &solver->grid;
    char *text = NULL;
    size_t length;
    FILE *xml = open_memstream(&text, &length);
    char *extent = sfx_format("0 %d 0 %d 0 0", grid->cells[0], grid->cells[1]);
    fprintf(xml,
            "<?xml version=\"1.0\"?>\n<VTKFile type=\"RectilinearGrid\" version=\"1.0\" "
            "byte_order=\"LittleEndian\" header_type=\"UInt64\">\n"
            "<RectilinearGrid WholeExtent=\"%s\">\n<Piece Extent=\"%s\">\n<CellData>\n",
            extent, extent);
    MPI_Offset offset = 0;
    for (int i = 0; i < solver->field_count; i++)
        declare_array(xml, solver->fields[i].name, cell_count(grid), &offset);
    fputs("</CellData>\n<Coordinates>\n", xml);
    declare_array(xml, "x", grid->cells[0] + 1, &offset);
    declare_array(xml, "y", grid->cells[1] + 1, &offset);
    declare_array(xml, "z", 1, &offset);
    fputs("</Coordinates>\n</Piece>\n</RectilinearGrid>\n<AppendedData encoding=\"raw\">\n_", xml);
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

/* All but the fields' values. */
static void put_frame(struct piece *piece, const struct sfx_solver *solver, const char *head)
{
    static const char tail[] = "\n</AppendedData>\n</VTKFile>\n";
    const struct sfx_grid *grid = &solver->grid;
    put(piece, -piece->start, head, strlen(head));
    MPI_Offset offset = 0;
    for (int i = 0; i < solver->field_count; i++)
        offset = put_length(piece, offset, cell_count(grid));
    for (int axis = 0; axis < 2; axis++)
        offset = put_coordinates(piece, offset, grid->edges[axis], grid->cells[axis] + 1);
    offset = put_coordinates(piece, offset, &(double){0}, 1);
    put(piece, offset, tail, strlen(tail));
}

/* A tile that spans the grid's width is one run in the file; any other, a run per row. */
static void put_plane(struct piece *piece, MPI_Offset offset, const struct sfx_grid *grid,
                      const struct sfx_tile *place, const double *cells, int plane)
{
    int run_rows = place->columns == grid->cells[0] ? SFX_CEIL_DIV(1 << 20, place->columns) : 1;
    run_rows = SFX_MIN(run_rows, place->rows);
    float *floats = sfx_alloc((size_t)run_rows * place->columns, sizeof *floats);
    for (int first = 0; first < place->rows; first += run_rows) {
        size_t count = 0;
        for (int row = first; row < SFX_MIN(first + run_rows, place->rows); row++) {
            const double *line = cells + sfx_tile_index(place, row, plane, 0);
            for (int column = 0; column < place->columns; column++)
                floats[count++] = (float)line[column];
        }
        size_t before = (size_t)(place->y0 + first) * grid->cells[0] + place->x0;
        put(piece, offset + block_bytes(before), floats, count * sizeof *floats);
    }
    free(floats);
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
        for (int i = 0; i < solver->field_count; i++) {
            FOR_EACH_TILE (tile, &solver->tiling)
                put_plane(&piece, i * block_bytes(cell_count(grid)), grid,
                          &grid->snapshot.tiles[tile], frame->cells[tile], i);
        }
        MPI_File_close(&piece.file);
    }
    free(literal);
    free(head);
    if (piece.error)
        return sfx_fail(SFX_FAILED, "cannot write %s; is the disk full?", path);
    return SFX_OK;
}

static int write_collection(const char *folder, const struct sfx_records *records)
{
    char *text = NULL;
    size_t length;
    FILE *xml = open_memstream(&text, &length);
    fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n",
          xml);
    for (int i = 0; i < records->count; i++)
        fprintf(xml, "<DataSet timestep=\"%.15g\" file=\"" SFX_PIECE_NAME "\"/>\n",
                records->clocks[i].time, i);
    fputs("</Collection>\n</VTKFile>\n", xml);
    fclose(xml);
    char *path = sfx_format("%s/fields.pvd", folder);
    int status = sfx_write_text(path, text);
    free(path);
    free(text);
    return status;
}

static bool remove_piece(const char *folder, int record)
{
    char *path = sfx_format("%s/" SFX_PIECE_NAME, folder, record);
    bool removed = remove(path) == 0;
    free(path);
    return removed;
}

int sfx_paraview_trim(const struct sfx_target *target, const struct sfx_records *records)
{
    int end = records->count;
    while (sfx_rank() == 0 && remove_piece(target->folder, end))
        end++;
    int status = end > records->count ? write_collection(target->folder, records) : SFX_OK;
    return sfx_agree_on(target->communicator, status);
}

int sfx_paraview_append(const struct sfx_target *target, const struct sfx_records *records,
                        const struct sfx_frame *frame)
{
    MPI_Comm all = target->communicator;
    char *folder = sfx_format("%s/fields", target->folder);
    char *path = sfx_format("%s/" SFX_PIECE_NAME, target->folder, records->count - 1);
    int status = sfx_agree_on(all, sfx_rank() == 0 ? sfx_make_folders(folder) : SFX_OK);
    if (status == SFX_OK)
        status = sfx_agree_on(all, write_piece(target, path, frame));
    if (status == SFX_OK)
        status =
            sfx_agree_on(all, sfx_rank() == 0 ? write_collection(target->folder, records) : SFX_OK);
    free(path);
    free(folder);
    return status;
}
