/* The coordinates of a grid, in a NetCDF file. */
#ifndef SFX_OUTPUT_GRID_AXES_H
#define SFX_OUTPUT_GRID_AXES_H

#include "graphs/solver.h"
#include "src/output/netcdf.h"

/* The cell centres along an axis, and their bounds. Returns the dimension. */
int sfx_axis_define(const struct sfx_solver *solver, int axis, struct sfx_nc *file);
void sfx_axis_write(const struct sfx_grid *grid, int axis, struct sfx_nc *file);

#endif
