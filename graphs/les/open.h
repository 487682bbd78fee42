/* The inflows and outflows of the LES. Without any, each of these does nothing. */
#ifndef SFX_GRAPHS_LES_OPEN_H
#define SFX_GRAPHS_LES_OPEN_H

#include "graphs/les/les.h"

static inline bool sfx_les_is_open(enum sfx_les_boundary type)
{
    return type == SFX_LES_INFLOW || type == SFX_LES_OUTFLOW;
}

/* After the mesh and before the physics, since a table may bring theta. */
int sfx_les_open_read(struct sfx_les *les);
bool sfx_les_open_heats(const struct sfx_les *les);
int sfx_les_open_allocate(struct sfx_les *les);
/* Refuses a checkpoint that was written with other inflow tables. */
int sfx_les_open_match_tables(struct sfx_les *les);
void sfx_les_open_destroy(struct sfx_les *les);

/* A tile's SFX_LES_OPEN_OFFSETS, or NULL. */
starpu_data_handle_t sfx_les_open_offsets(const struct sfx_les *les, int tile);

/* Collective. Settles the open faces for the prediction at `time`, which is `dt` after the last. */
int sfx_les_open_submit_faces(struct sfx_les *les, double time, double dt);
/* Completes the corrector, and publishes the state in its stead. */
void sfx_les_open_submit_correct(struct sfx_les *les);
/* Before the state's ghosts are filled. */
void sfx_les_open_submit_ghosts(struct sfx_les *les);

#endif
