/* One file in VTK's XML format, which all ranks write together: a head of XML, then blocks of raw
 * data. It remembers its first error and skips what follows. */
#ifndef SFX_OUTPUT_PIECE_H
#define SFX_OUTPUT_PIECE_H

#include <mpi.h>
#include <stdio.h>

enum sfx_piece_type {
    SFX_PIECE_FLOAT32,
    SFX_PIECE_INT32,
    SFX_PIECE_UINT8
};

struct sfx_piece {
    FILE *xml; /* takes the head, up to sfx_piece_end_head */
    char *head;
    size_t head_bytes;
    char *path;
    const char *dataset;
    MPI_File file;
    int error;
    struct sfx_piece_block {
        MPI_Offset offset, bytes; /* the offset is that of its length, from the end of the head */
        int tuple_bytes;
    } * blocks;
    size_t block_count, block_capacity;
};

/* Collective. The piece must stay where it is until it is closed. After a failure it is closed. */
int sfx_piece_open(struct sfx_piece *piece, MPI_Comm communicator, const char *path);
/* Collective. Returns `status` if that is a failure, and else this rank's own. */
int sfx_piece_close(struct sfx_piece *piece, int status);

/* Every rank writes the same head, and opens the element of the data set itself. */
void sfx_piece_begin_head(struct sfx_piece *piece, const char *dataset, const char *version);
/* Adds a DataArray to the head, and returns the number of its block. They count from 0. */
int sfx_piece_declare(struct sfx_piece *piece, const char *name, enum sfx_piece_type type,
                      int components, size_t tuples);
void sfx_piece_end_head(struct sfx_piece *piece);

/* Writes `count` tuples of a block, from `first` on. Any rank may write any part. */
void sfx_piece_put(struct sfx_piece *piece, int block, size_t first, const void *tuples,
                   size_t count);

#endif
