/* The functions of struct sfx_family for the nodes of macrocell meshes. */
#ifndef SFX_OUTPUT_NODES_NODES_H
#define SFX_OUTPUT_NODES_NODES_H

#include "src/output/family.h"

void sfx_nodes_define_coordinates(const struct sfx_solver *solver, struct sfx_nc *file);
void sfx_nodes_write_coordinates(const struct sfx_solver *solver, struct sfx_nc *file);
int sfx_nodes_name_dimensions(const struct sfx_solver *solver, const char *names[3]);
uint64_t sfx_nodes_transfer(struct sfx_nc *file, const struct sfx_nc_slab *slab,
                            struct sfx_nc_box box, bool writing);

const char *sfx_nodes_piece_suffix(const struct sfx_solver *solver);
void sfx_nodes_fill_piece(struct sfx_piece *piece, const struct sfx_target *target,
                          const struct sfx_frame *frame);

struct sfx_slice *sfx_nodes_open_slice(const struct sfx_target *target, struct sfx_cut cut);
double *sfx_nodes_gather_slice(const struct sfx_slice *base, const struct sfx_frame *frame,
                               int field);
void sfx_nodes_close_slice(struct sfx_slice *base);

int sfx_nodes_walk(const struct sfx_walk *walk);

#endif
