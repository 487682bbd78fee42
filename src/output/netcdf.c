#include "src/output/netcdf.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"

/* The most that is packed at once, so that writing needs little memory. */
static const size_t chunk_bytes = 4 << 20;

char *sfx_mpi_io_path(const char *path)
{
    /* ROMIO reads whatever precedes a colon as the name of a file system. */
    return sfx_format("%s%s", strchr(path, ':') ? "ufs:" : "", path);
}

void sfx_nc_note(struct sfx_nc *file, int error)
{
    if (!file->error)
        file->error = error;
}

static const char *reason(int error)
{
    if (error == NC_ENO_SPACE || error == NC_EQUOTA)
        return strerror(error == NC_EQUOTA ? EDQUOT : ENOSPC);
    return error == NC_EWRITE ? "a write failed; is the disk full?" : ncmpi_strerror(error);
}

int sfx_nc_check(struct sfx_nc *file)
{
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &file->error, 1, MPI_INT, MPI_MIN, file->communicator, &request);
    sfx_wait_politely(&request);
    if (!file->error)
        return SFX_OK;
    return sfx_fail(SFX_FAILED, "cannot %s %s: %s", file->writing ? "write" : "read", file->path,
                    reason(file->error));
}

static int connect(struct sfx_nc *file, MPI_Comm communicator, const char *path, int mode,
                   int (*open)(MPI_Comm, const char *, int, MPI_Info, int *))
{
    *file = (struct sfx_nc){communicator, sfx_format("%s", path), -1, mode != NC_NOWRITE, NC_NOERR};
    char *literal = sfx_mpi_io_path(path);
    SFX_NC(file, open(communicator, literal, mode, MPI_INFO_NULL, &file->id));
    free(literal);
    if (file->error)
        file->id = -1;
    return sfx_nc_check(file);
}

int sfx_nc_create(struct sfx_nc *file, MPI_Comm communicator, const char *path)
{
    return connect(file, communicator, path, NC_CLOBBER | NC_64BIT_DATA, ncmpi_create);
}

int sfx_nc_open(struct sfx_nc *file, MPI_Comm communicator, const char *path, bool writing)
{
    return connect(file, communicator, path, writing ? NC_WRITE : NC_NOWRITE, ncmpi_open);
}

int sfx_nc_close(struct sfx_nc *file, int status)
{
    if (file->path && file->id >= 0) {
        sfx_nc_note(file, ncmpi_close(file->id));
        if (status == SFX_OK)
            status = sfx_nc_check(file);
    }
    free(file->path);
    *file = (struct sfx_nc){0};
    return status;
}

int sfx_nc_dimension(struct sfx_nc *file, const char *name, MPI_Offset length)
{
    int id = -1;
    SFX_NC(file, ncmpi_def_dim(file->id, name, length, &id));
    return id;
}

void sfx_nc_text(struct sfx_nc *file, int variable, const char *name, const char *text)
{
    SFX_NC(file, ncmpi_put_att_text(file->id, variable, name, (MPI_Offset)strlen(text), text));
}

int sfx_nc_variable(struct sfx_nc *file, const struct sfx_quantity *quantity, nc_type type,
                    int rank, const int *dimensions)
{
    int id = -1;
    SFX_NC(file, ncmpi_def_var(file->id, quantity->name, type, rank, dimensions, &id));
    if (quantity->unit)
        sfx_nc_text(file, id, "units", quantity->unit);
    if (quantity->description)
        sfx_nc_text(file, id, "long_name", quantity->description);
    return id;
}

int sfx_nc_time_axis(struct sfx_nc *file, const char *title, struct sfx_unit time,
                     MPI_Offset length)
{
    sfx_nc_text(file, NC_GLOBAL, "Conventions", "CF-1.8");
    sfx_nc_text(file, NC_GLOBAL, "title", title);
    sfx_nc_text(file, NC_GLOBAL, "source", "Starflux " SFX_VERSION);
    int dimension = sfx_nc_dimension(file, "time", length);
    char *description = sfx_format("time in %s", time.name);
    int variable = sfx_nc_variable(file, &(struct sfx_quantity){"time", time.symbol, description},
                                   NC_DOUBLE, 1, &dimension);
    free(description);
    sfx_nc_text(file, variable, "axis", "T");
    sfx_nc_variable(file, &(struct sfx_quantity){"step", "1", "steps taken"}, NC_INT64, 1,
                    &dimension);
    return dimension;
}

enum {
    MOST_DIMENSIONS = 4
};

/* A box within a variable; at first the whole of it. */
struct box {
    int variable, rank;
    MPI_Offset start[MOST_DIMENSIONS], count[MOST_DIMENSIONS];
    bool has_records;
};

static struct box whole_variable(struct sfx_nc *file, const char *name)
{
    struct box box = {0};
    int dimensions[MOST_DIMENSIONS] = {0};
    int unlimited = -1;
    SFX_NC(file, ncmpi_inq_varid(file->id, name, &box.variable));
    SFX_NC(file, ncmpi_inq_varndims(file->id, box.variable, &box.rank));
    sfx_nc_note(file, box.rank > MOST_DIMENSIONS ? NC_EMAXDIMS : NC_NOERR);
    SFX_NC(file, ncmpi_inq_vardimid(file->id, box.variable, dimensions));
    SFX_NC(file, ncmpi_inq_unlimdim(file->id, &unlimited));
    for (int i = 0; i < box.rank && !file->error; i++)
        SFX_NC(file, ncmpi_inq_dimlen(file->id, dimensions[i], &box.count[i]));
    box.has_records = dimensions[0] == unlimited;
    return box;
}

void sfx_nc_put(struct sfx_nc *file, const char *name, MPI_Offset first, MPI_Offset count,
                const double *values)
{
    struct box box = whole_variable(file, name);
    box.start[0] = first;
    box.count[0] = sfx_rank() == 0 ? count : 0;
    if (sfx_nc_check(file) == SFX_OK)
        SFX_NC(file,
               ncmpi_put_vara_double_all(file->id, box.variable, box.start, box.count, values));
}

/* Some rows of a slab's planes in one tile. */
struct chunk {
    int tile, row, rows;
};

static bool next_chunk(const struct sfx_nc_slab *slab, struct chunk *chunk)
{
    const struct sfx_array *array = slab->array;
    chunk->row += chunk->rows;
    if (chunk->tile < array->tiling->local && chunk->row == array->tiles[chunk->tile].rows)
        *chunk = (struct chunk){chunk->tile + 1, 0, 0};
    if (chunk->tile == array->tiling->local)
        return false;
    const struct sfx_tile *place = &array->tiles[chunk->tile];
    size_t row_bytes = (size_t)slab->planes * place->columns * place->item_size;
    chunk->rows =
        (int)SFX_MIN(SFX_CEIL_DIV(chunk_bytes, row_bytes), (size_t)(place->rows - chunk->row));
    return true;
}

/* Copies between the tile and the file's order; returns the checksum of a chunk that was read. */
static uint64_t repack(const struct sfx_nc_slab *slab, struct chunk chunk, char *packed,
                       bool writing)
{
    const struct sfx_tile *place = &slab->array->tiles[chunk.tile];
    size_t bytes = (size_t)place->columns * place->item_size;
    uint64_t hash = 0;
    for (int plane = slab->first_plane; plane < slab->first_plane + slab->planes; plane++) {
        for (int row = chunk.row; row < chunk.row + chunk.rows; row++, packed += bytes) {
            ptrdiff_t offset = sfx_tile_index(place, row, plane, 0) * place->item_size;
            if (writing) {
                memcpy(packed, (char *)slab->cells[chunk.tile] + offset, bytes);
                continue;
            }
            hash += sfx_array_hash_run(&slab->array->shape, plane, place->y0 + row, place->x0,
                                       packed, place->columns);
            if (slab->cells)
                memcpy((char *)slab->cells[chunk.tile] + offset, packed, bytes);
        }
    }
    return hash;
}

static MPI_Offset place_chunk(const struct sfx_nc_slab *slab, struct chunk chunk, struct box *box)
{
    const struct sfx_tile *place = &slab->array->tiles[chunk.tile];
    box->start[box->rank - 2] = place->y0 + chunk.row;
    box->count[box->rank - 2] = chunk.rows;
    box->start[box->rank - 1] = place->x0;
    box->count[box->rank - 1] = place->columns;
    if (box->has_records) {
        box->start[0] = slab->record;
        box->count[0] = 1;
    }
    return (MPI_Offset)slab->planes * chunk.rows * place->columns;
}

static int most_chunks(const struct sfx_nc *file, const struct sfx_nc_slab *slab)
{
    int count = 0;
    for (struct chunk chunk = {0}; next_chunk(slab, &chunk);)
        count++;
    MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_MAX, file->communicator);
    return count;
}

/* Items of four bytes are floats, unless the variable holds words. */
static MPI_Datatype item_type(struct sfx_nc *file, int variable, size_t item_size)
{
    nc_type type = NC_NAT;
    SFX_NC(file, ncmpi_inq_vartype(file->id, variable, &type));
    if (item_size == sizeof(double))
        return MPI_DOUBLE;
    return type == NC_UINT ? MPI_UNSIGNED : MPI_FLOAT;
}

/* In rounds of one chunk per rank. A rank that has failed or finished still joins each round. */
static uint64_t transfer(struct sfx_nc *file, const struct sfx_nc_slab *slab, bool writing)
{
    struct box box = whole_variable(file, slab->name);
    sfx_nc_note(file, box.rank < 2 ? NC_EBADDIM : NC_NOERR);
    if (sfx_nc_check(file) != SFX_OK)
        return 0;
    size_t item_size = slab->array->shape.item_size;
    MPI_Datatype type = item_type(file, box.variable, item_size);
    char *packed = NULL;
    uint64_t hash = 0;
    struct chunk chunk = {0};
    for (int rounds = most_chunks(file, slab); rounds > 0; rounds--) {
        int request = NC_REQ_NULL;
        int outcome = NC_NOERR;
        bool active = next_chunk(slab, &chunk) && !file->error;
        if (active) {
            MPI_Offset items = place_chunk(slab, chunk, &box);
            packed = sfx_resize(packed, items, item_size);
            if (writing) {
                repack(slab, chunk, packed, true);
                SFX_NC(file, ncmpi_iput_vara(file->id, box.variable, box.start, box.count, packed,
                                             items, type, &request));
            } else {
                memset(packed, 0, items * item_size); /* a truncated file leaves it untouched */
                SFX_NC(file, ncmpi_iget_vara(file->id, box.variable, box.start, box.count, packed,
                                             items, type, &request));
            }
        }
        sfx_nc_note(file, ncmpi_wait_all(file->id, 1, &request, &outcome));
        sfx_nc_note(file, outcome);
        if (active && !writing)
            hash += repack(slab, chunk, packed, false);
    }
    free(packed);
    return hash;
}

void sfx_nc_write_slab(struct sfx_nc *file, const struct sfx_nc_slab *slab)
{
    transfer(file, slab, true);
}

uint64_t sfx_nc_read_slab(struct sfx_nc *file, const struct sfx_nc_slab *slab)
{
    return transfer(file, slab, false);
}
