/* Reporting and saving ground that came from a file. For other cases these do nothing. */
#ifndef SFX_RUN_SURFACE_H
#define SFX_RUN_SURFACE_H

#include "graphs/solver.h"
#include "src/run/folder.h"
#include "src/run/options.h"

void sfx_surface_print(const struct sfx_solver *solver);

/* Collective. Writes nothing. Refuses a results folder whose surface would be lost unasked. */
int sfx_surface_inspect(const struct sfx_solver *solver, const struct sfx_options *options,
                        const struct sfx_folder *folder);
/* Collective. Never replaces the file that the case reads, nor any on a restart. */
int sfx_surface_save(const struct sfx_solver *solver, const struct sfx_folder *folder);
/* Collective. For `check`: to the NetCDF file or into the folder that -o names, if it is given. */
int sfx_surface_export(const struct sfx_solver *solver, const struct sfx_options *options);

#endif
