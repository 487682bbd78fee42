/* PnetCDF files. A file remembers its first error and skips what follows, so that a writer reads as
 * a plain list of calls; sfx_nc_check then makes all ranks agree on the outcome. Every call is
 * collective over the file's communicator. One thread at a time may use this module. */
#ifndef SFX_OUTPUT_NETCDF_H
#define SFX_OUTPUT_NETCDF_H

#include <pnetcdf.h>

#include "base/quantity.h"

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
/* As CDF-2, since GDAL does not read CDF-5. It has no 64-bit integers. */
int sfx_nc_create_for_gis(struct sfx_nc *file, MPI_Comm communicator, const char *path);
int sfx_nc_open(struct sfx_nc *file, MPI_Comm communicator, const char *path, bool writing);
int sfx_nc_check(struct sfx_nc *file);
/* Returns `status` if that is a failure, and else the file's. Accepts a file that is all zeros. */
int sfx_nc_close(struct sfx_nc *file, int status);

int sfx_nc_dimension(struct sfx_nc *file, const char *name, MPI_Offset length);
void sfx_nc_text(struct sfx_nc *file, int variable, const char *name, const char *text);
int sfx_nc_variable(struct sfx_nc *file, const struct sfx_quantity *quantity, nc_type type,
                    int rank, const int *dimensions);
/* The global attributes of a CF file. */
void sfx_nc_title(struct sfx_nc *file, const char *title);
/* The same, and its dimension and variables `time` and `step`. */
int sfx_nc_time_axis(struct sfx_nc *file, const char *title, struct sfx_unit time,
                     MPI_Offset length);

/* Rank 0 writes `count` doubles, from `first` on along the variable's first dimension. */
void sfx_nc_put(struct sfx_nc *file, const char *name, MPI_Offset first, MPI_Offset count,
                const double *values);

enum {
    SFX_NC_MOST_DIMENSIONS = 4
};

/* A box within a variable. */
struct sfx_nc_box {
    int variable, rank;
    MPI_Offset start[SFX_NC_MOST_DIMENSIONS], count[SFX_NC_MOST_DIMENSIONS];
    bool has_records;
};

/* All of a variable that is no scalar. */
struct sfx_nc_box sfx_nc_whole(struct sfx_nc *file, const char *name);
/* Each rank writes or reads the `count` items of its own box. One that has none, or has failed,
 * still takes part. */
void sfx_nc_move(struct sfx_nc *file, const struct sfx_nc_box *box, void *items, MPI_Offset count,
                 size_t item_size, bool writing);

/* The name under which MPI-IO takes a path literally. The caller frees it. */
char *sfx_mpi_io_path(const char *path);

#endif
