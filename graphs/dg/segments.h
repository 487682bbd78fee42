/* Each level of a sweep waits for the one before, and those of a long or small mesh are too narrow
 * to fill a GPU, or even a core. But a cell's influence dies within a few levels. So the levels are
 * cut into segments, which start side by side as if nothing flowed in; then the first levels of
 * each are solved again, as behind the cut of a cycle. */
#ifndef SFX_GRAPHS_DG_SEGMENTS_H
#define SFX_GRAPHS_DG_SEGMENTS_H

#include "graphs/dg/implicit.h"
#include "graphs/dg/system.h"

enum {
    SFX_LEAST_REACH = 8 /* levels over which an error lasts, even in a short step */
};

/* The fastest length of a segment, if an error lasts for `reach` levels. 0 if no cut pays. */
int sfx_segment_length(const struct sfx_implicit *problem, const struct sfx_system *system,
                       const struct sfx_order *order, int reach);

/* The order's vertices with the last segment first, so that none finds its inflow solved. The
 * caller frees them. */
int *sfx_segments_reverse(const struct sfx_order *order, int count, int length);

#endif
