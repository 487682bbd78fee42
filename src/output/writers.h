/* The file formats. Each function is collective over the target's communicator. */
#ifndef SFX_OUTPUT_WRITERS_H
#define SFX_OUTPUT_WRITERS_H

#include "graphs/solver.h"
#include "src/output/netcdf.h"
#include "src/output/piece.h"

struct sfx_target {
    struct sfx_solver *solver;
    const char *folder;
    MPI_Comm communicator;
};

/* The solver's snapshot, on the host. */
struct sfx_frame {
    struct sfx_clock clock;
    void **cells; /* per local tile */
};

/* The moments that the field files hold. */
struct sfx_records {
    struct sfx_clock *clocks;
    int count;
};

/* fields.nc. Opening keeps, and lists in `records`, those up to `last_step` of an existing file. */
int sfx_fields_open(const struct sfx_target *target, int64_t last_step, struct sfx_nc *file,
                    struct sfx_records *records);
/* Lists the records of a file that is open. */
void sfx_fields_list(struct sfx_nc *file, int64_t last_step, struct sfx_records *records);
int sfx_fields_append(const struct sfx_target *target, struct sfx_nc *file, int record,
                      const struct sfx_frame *frame);

/* A record's file in fields/, for the family to fill. Closing lists all `records` in fields.pvd,
 * unless `status` or the piece tells of a failure. */
int sfx_paraview_open(const struct sfx_target *target, int record, struct sfx_piece *piece);
int sfx_paraview_close(const struct sfx_target *target, const struct sfx_records *records,
                       struct sfx_piece *piece, int status);

/* Removes the files beyond `records`, which a run wrote after its last checkpoint. */
int sfx_paraview_trim(const struct sfx_target *target, const struct sfx_records *records);

/* series.nc and profiles.nc. A history without records leaves its file alone. */
int sfx_tables_write(const struct sfx_target *target, const struct sfx_history *series,
                     const struct sfx_history *profiles);

/* A PNG per view of the solver, and streamlines.vtp. */
int sfx_pictures_write(const struct sfx_target *target, const struct sfx_frame *frame);

#endif
