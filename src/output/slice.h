/* A cut through the snapshot, as a plane that a picture can show. */
#ifndef SFX_OUTPUT_SLICE_H
#define SFX_OUTPUT_SLICE_H

#include "src/output/writers.h"
#include "src/picture/picture.h"

/* The first member of each family's own struct. */
struct sfx_slice {
    const struct sfx_target *target;
    struct sfx_cut cut;
    struct sfx_plane plane;
    double position; /* along the axis that it does not show */
    char place[96];  /* the same for a title, after a space; empty if there is no choice */
};

/* Names the place by its position. */
void sfx_slice_name_place(struct sfx_slice *slice);
/* Collective. Adds all ranks' values to those of rank 0. */
void sfx_slice_sum(const struct sfx_slice *slice, double *values, int count);

#endif
