/* Lists of numbers that groups send across their borders while a sweep is being prepared. */
#ifndef SFX_GRAPHS_DG_POST_H
#define SFX_GRAPHS_DG_POST_H

#include <mpi.h>

#include "graphs/dg/domain.h"

struct sfx_letter {
    int count;
    double values[];
};

struct sfx_post;

struct sfx_post *sfx_post_create(const struct sfx_domain *domain, MPI_Comm ranks);
void sfx_post_destroy(struct sfx_post *post);

void sfx_post_send(struct sfx_post *post, int tile, int border, const double *values, int count);
/* Waits for the letter that crosses a border into a tile. The caller frees it. */
struct sfx_letter *sfx_post_receive(struct sfx_post *post, int tile, int border);
/* Waits until all that was sent has left. A border carries one letter each way between two calls.
 */
void sfx_post_flush(struct sfx_post *post);

#endif
