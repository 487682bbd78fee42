/* Reporting and saving ground that came from a file. For other cases these do nothing. */
#ifndef SFX_RUN_SURFACE_H
#define SFX_RUN_SURFACE_H

#include "graphs/solver.h"
#include "src/run/options.h"

void sfx_surface_print(const struct sfx_solver *solver);

/* Collective. Into a results folder. */
int sfx_surface_save(const struct sfx_solver *solver, const char *folder);
/* Collective. For `check`: to the NetCDF file or into the folder that -o names, if it is given. */
int sfx_surface_export(const struct sfx_solver *solver, const struct sfx_options *options);

#endif
