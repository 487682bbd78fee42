#include "src/output/netcdf.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"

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

int sfx_nc_create_for_gis(struct sfx_nc *file, MPI_Comm communicator, const char *path)
{
    return connect(file, communicator, path, NC_CLOBBER | NC_64BIT_OFFSET, ncmpi_create);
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

void sfx_nc_title(struct sfx_nc *file, const char *title)
{
    sfx_nc_text(file, NC_GLOBAL, "Conventions", "CF-1.8");
    sfx_nc_text(file, NC_GLOBAL, "title", title);
    sfx_nc_text(file, NC_GLOBAL, "source", "Starflux " SFX_VERSION);
}

int sfx_nc_time_axis(struct sfx_nc *file, const char *title, struct sfx_unit time,
                     MPI_Offset length)
{
    sfx_nc_title(file, title);
    int dimension = sfx_nc_dimension(file, "time", length);
    char *description = sfx_format("time%s%s%s", SFX_UNIT_TEXT(" in ", time, ""));
    int variable = sfx_nc_variable(file, &(struct sfx_quantity){"time", time.symbol, description},
                                   NC_DOUBLE, 1, &dimension);
    free(description);
    sfx_nc_text(file, variable, "axis", "T");
    sfx_nc_variable(file, &(struct sfx_quantity){"step", "1", "steps taken"}, NC_INT64, 1,
                    &dimension);
    return dimension;
}

struct sfx_nc_box sfx_nc_whole(struct sfx_nc *file, const char *name)
{
    struct sfx_nc_box box = {0};
    int dimensions[SFX_NC_MOST_DIMENSIONS] = {0};
    int unlimited = -1;
    SFX_NC(file, ncmpi_inq_varid(file->id, name, &box.variable));
    SFX_NC(file, ncmpi_inq_varndims(file->id, box.variable, &box.rank));
    sfx_nc_note(file, box.rank > SFX_NC_MOST_DIMENSIONS ? NC_EMAXDIMS : NC_NOERR);
    sfx_nc_note(file, box.rank < 1 ? NC_EBADDIM : NC_NOERR);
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
    struct sfx_nc_box box = sfx_nc_whole(file, name);
    box.start[0] = first;
    box.count[0] = sfx_rank() == 0 ? count : 0;
    if (sfx_nc_check(file) == SFX_OK)
        SFX_NC(file,
               ncmpi_put_vara_double_all(file->id, box.variable, box.start, box.count, values));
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

void sfx_nc_move(struct sfx_nc *file, const struct sfx_nc_box *box, void *items, MPI_Offset count,
                 size_t item_size, bool writing)
{
    MPI_Datatype type = item_type(file, box->variable, item_size);
    int request = NC_REQ_NULL;
    int outcome = NC_NOERR;
    if (count > 0 && writing) {
        SFX_NC(file, ncmpi_iput_vara(file->id, box->variable, box->start, box->count, items, count,
                                     type, &request));
    } else if (count > 0) {
        memset(items, 0, count * item_size); /* a truncated file leaves them untouched */
        SFX_NC(file, ncmpi_iget_vara(file->id, box->variable, box->start, box->count, items, count,
                                     type, &request));
    }
    sfx_nc_note(file, ncmpi_wait_all(file->id, 1, &request, &outcome));
    sfx_nc_note(file, outcome);
}
