/* The results that are written while the run goes on. A thread of their own writes them, one job at
 * a time and in the same order on every rank, while the workers go on stepping. Every function is
 * collective, and may report the failure of the job before. */
#ifndef SFX_OUTPUT_OUTPUT_H
#define SFX_OUTPUT_OUTPUT_H

#include "graphs/solver.h"

/* Of the ParaView file of a record, within the results folder. It ends in vtr, vts or vtu. */
#define SFX_PIECE_NAME "fields/%06d.%s"

struct sfx_output;

struct sfx_output_options {
    bool fields, paraview, pictures, profiles;
};

/* Refuses a folder whose fields a restart could not go on from. Writes nothing. */
int sfx_output_check_earlier(const char *folder);

/* Removes the ParaView files of every record. Not collective. */
void sfx_output_clear_pieces(const char *folder);

/* Keeps the records of an earlier run up to `resumed_step`; -1 for none. Sets *opened always. */
int sfx_output_open(struct sfx_solver *solver, const char *folder,
                    struct sfx_output_options options, int64_t resumed_step,
                    struct sfx_output **opened);
int sfx_output_close(struct sfx_output *output, int status);

/* Adds the present state to the fields, unless it is there. */
int sfx_output_record(struct sfx_output *output, struct sfx_clock now);
/* The same, with pictures. */
int sfx_output_final(struct sfx_output *output, struct sfx_clock now);
int sfx_output_tables(struct sfx_output *output, const struct sfx_history *series,
                      const struct sfx_history *profiles);

/* Whether this rank's thread still reads the snapshot. Not collective. */
bool sfx_output_holds_snapshot(const struct sfx_output *output);
int sfx_output_wait(struct sfx_output *output);
/* Waits until all that was written is on the disk. */
int sfx_output_sync(struct sfx_output *output);

#endif
