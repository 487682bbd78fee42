/* Arrays to and from NetCDF variables, in global order. Both functions are collective. */
#ifndef SFX_OUTPUT_SLAB_H
#define SFX_OUTPUT_SLAB_H

#include "graphs/runtime/array.h"
#include "src/output/netcdf.h"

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

#endif
