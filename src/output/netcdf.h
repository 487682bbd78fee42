/* PnetCDF files. A file remembers its first error and skips what follows, so that a writer reads as
 * a plain list of calls; sfx_nc_check then makes all ranks agree on the outcome. Every call is
 * collective over the file's communicator. One thread at a time may use this module. */
#ifndef SFX_OUTPUT_NETCDF_H
#define SFX_OUTPUT_NETCDF_H

#include <pnetcdf.h>

#include "base/quantity.h"
#include "graphs/runtime/array.h"

struct sfx_nc {
    MPI_Comm communicator;
    char *path;
    int id; /* -1 when closed */
    bool writing;
    int error;
};

#define SFX_NC(file, call) sfx_nc_note(file, (file)->error ? NC_NOERR : (call))
void sfx_nc_note(struct sfx_nc *file, int error);

/* Each leaves a file for sfx_nc_close, even on failure. */
int sfx_nc_create(struct sfx_nc *file, MPI_Comm communicator, const char *path);
int sfx_nc_open(struct sfx_nc *file, MPI_Comm communicator, const char *path, bool writing);
int sfx_nc_check(struct sfx_nc *file);
/* Returns `status` if that is a failure, and else the file's. Accepts a file that is all zeros. */
int sfx_nc_close(struct sfx_nc *file, int status);

int sfx_nc_dimension(struct sfx_nc *file, const char *name, MPI_Offset length);
void sfx_nc_text(struct sfx_nc *file, int variable, const char *name, const char *text);
int sfx_nc_variable(struct sfx_nc *file, const struct sfx_quantity *quantity, nc_type type,
                    int rank, const int *dimensions);
/* The global attributes of a CF file, and its dimension and variables `time` and `step`. */
int sfx_nc_time_axis(struct sfx_nc *file, const char *title, struct sfx_unit time,
                     MPI_Offset length);

/* Rank 0 writes `count` doubles, from `first` on along the variable's first dimension. */
void sfx_nc_put(struct sfx_nc *file, const char *name, MPI_Offset first, MPI_Offset count,
                const double *values);

/* Some planes of a tiled array, and the variable whose last dimensions they fill. */
struct sfx_nc_slab {
    const char *name;
    MPI_Offset record; /* if the variable has records */
    struct sfx_array *array;
    void **cells; /* per local tile, on the host */
    int first_plane, planes;
};

void sfx_nc_write_slab(struct sfx_nc *file, const struct sfx_nc_slab *slab);
/* Returns this rank's share of the checksum of what it read. With no cells, only that is done. */
uint64_t sfx_nc_read_slab(struct sfx_nc *file, const struct sfx_nc_slab *slab);

/* The name under which MPI-IO takes a path literally. The caller frees it. */
char *sfx_mpi_io_path(const char *path);

#endif
