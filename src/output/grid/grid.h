/* The functions of struct sfx_family for grids. */
#ifndef SFX_OUTPUT_GRID_GRID_H
#define SFX_OUTPUT_GRID_GRID_H

#include "src/output/family.h"

void sfx_grid_define_coordinates(const struct sfx_solver *solver, struct sfx_nc *file);
void sfx_grid_write_coordinates(const struct sfx_solver *solver, struct sfx_nc *file);
int sfx_grid_name_dimensions(const struct sfx_solver *solver, const char *names[3]);
uint64_t sfx_grid_transfer(struct sfx_nc *file, const struct sfx_nc_slab *slab,
                           struct sfx_nc_box box, bool writing);

const char *sfx_grid_piece_suffix(const struct sfx_solver *solver);
void sfx_grid_fill_piece(struct sfx_piece *piece, const struct sfx_target *target,
                         const struct sfx_frame *frame);

/* Sets the position and the place of a slice that has its cut. */
void sfx_grid_place_slice(struct sfx_slice *slice);
struct sfx_slice *sfx_grid_open_slice(const struct sfx_target *target, struct sfx_cut cut);
double *sfx_grid_gather_slice(const struct sfx_slice *base, const struct sfx_frame *frame,
                              int field);
void sfx_grid_close_slice(struct sfx_slice *base);

int sfx_grid_walk(const struct sfx_walk *walk);

#endif
