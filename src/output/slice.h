/* A cut through the snapshot, gathered on rank 0 as a plane that a picture can show: thinned where
 * it has too many cells, and over terrain resampled to true height. The functions are collective.
 */
#ifndef SFX_OUTPUT_SLICE_H
#define SFX_OUTPUT_SLICE_H

#include "src/output/writers.h"
#include "src/picture/picture.h"

struct sfx_slice {
    const struct sfx_target *target;
    struct sfx_cut cut;
    struct sfx_plane plane;

    /* Of the cut, along the picture and up it. */
    int axes[2];
    int strides[2], counts[2]; /* cells are averaged `strides` at a time, which leaves `counts` */
    double *edges[2];
    double *heights; /* the edges of the resampled rows, or NULL */
    struct sfx_mask solid;
};

/* The slice must stay where it is until it is closed. */
void sfx_slice_open(struct sfx_slice *slice, const struct sfx_target *target, struct sfx_cut cut);
void sfx_slice_close(struct sfx_slice *slice);

/* A value for each cell of the plane, valid on rank 0. The caller frees them. */
double *sfx_slice_gather(const struct sfx_slice *slice, const struct sfx_frame *frame, int field);

#endif
