#include "src/output/piece.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/output/netcdf.h"

static const struct {
    const char *name;
    int bytes;
} types[] = {
    [SFX_PIECE_FLOAT32] = {"Float32", sizeof(float)},
    [SFX_PIECE_INT32] = {"Int32", sizeof(int32_t)},
    [SFX_PIECE_UINT8] = {"UInt8", sizeof(uint8_t)},
};

/* Each block lies behind its length. */
static const MPI_Offset length_bytes = sizeof(uint64_t);

static int refuse(const char *path)
{
    return sfx_fail(SFX_FAILED, "cannot write %s; is the disk full?", path);
}

int sfx_piece_open(struct sfx_piece *piece, MPI_Comm communicator, const char *path)
{
    *piece = (struct sfx_piece){0};
    char *literal = sfx_mpi_io_path(path);
    int error = MPI_File_open(communicator, literal, MPI_MODE_CREATE | MPI_MODE_WRONLY,
                              MPI_INFO_NULL, &piece->file);
    free(literal);
    if (error)
        return refuse(path);
    piece->path = sfx_format("%s", path);
    piece->error = MPI_File_set_size(piece->file, 0);
    MPI_Barrier(communicator);
    return SFX_OK;
}

int sfx_piece_close(struct sfx_piece *piece, int status)
{
    int error = MPI_File_close(&piece->file); /* a file server may report a full disk only now */
    if (status == SFX_OK && (piece->error || error))
        status = refuse(piece->path);
    free(piece->path);
    free(piece->head);
    free(piece->blocks);
    return status;
}

void sfx_piece_begin_head(struct sfx_piece *piece, const char *dataset, const char *version)
{
    piece->dataset = dataset;
    piece->xml = open_memstream(&piece->head, &piece->head_bytes);
    fprintf(piece->xml,
            "<?xml version=\"1.0\"?>\n<VTKFile type=\"%s\" version=\"%s\" "
            "byte_order=\"LittleEndian\" header_type=\"UInt64\">\n",
            dataset, version);
}

static MPI_Offset end_of_blocks(const struct sfx_piece *piece)
{
    if (piece->block_count == 0)
        return 0;
    const struct sfx_piece_block *last = &piece->blocks[piece->block_count - 1];
    return last->offset + length_bytes + last->bytes;
}

int sfx_piece_declare(struct sfx_piece *piece, const char *name, enum sfx_piece_type type,
                      int components, size_t tuples)
{
    int tuple_bytes = components * types[type].bytes;
    struct sfx_piece_block block = {end_of_blocks(piece), (MPI_Offset)tuples * tuple_bytes,
                                    tuple_bytes};
    fprintf(piece->xml,
            "<DataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%d\" "
            "format=\"appended\" offset=\"%lld\"/>\n",
            types[type].name, name, components, (long long)block.offset);
    SFX_APPEND(piece->blocks, piece->block_count, piece->block_capacity) = block;
    return (int)piece->block_count - 1;
}

/* The offset counts from the end of the head. */
static void put(struct sfx_piece *piece, MPI_Offset offset, const void *bytes, size_t count)
{
    if (!piece->error && count > 0)
        piece->error = MPI_File_write_at(piece->file, (MPI_Offset)piece->head_bytes + offset, bytes,
                                         (int)count, MPI_BYTE, MPI_STATUS_IGNORE);
}

void sfx_piece_end_head(struct sfx_piece *piece)
{
    static const char tail[] = "\n</AppendedData>\n</VTKFile>\n";
    fprintf(piece->xml, "</%s>\n<AppendedData encoding=\"raw\">\n_", piece->dataset);
    fclose(piece->xml);
    if (sfx_rank() != 0)
        return;
    put(piece, -(MPI_Offset)piece->head_bytes, piece->head, piece->head_bytes);
    for (size_t i = 0; i < piece->block_count; i++)
        put(piece, piece->blocks[i].offset, &(uint64_t){piece->blocks[i].bytes}, length_bytes);
    put(piece, end_of_blocks(piece), tail, strlen(tail));
}

void sfx_piece_put(struct sfx_piece *piece, int block, size_t first, const void *tuples,
                   size_t count)
{
    const struct sfx_piece_block *place = &piece->blocks[block];
    put(piece, place->offset + length_bytes + (MPI_Offset)first * place->tuple_bytes, tuples,
        count * place->tuple_bytes);
}
