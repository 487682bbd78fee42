/* The distributions of one group, as a task sees them: a buffer for each velocity. */
#ifndef SFX_CODELETS_KINETIC_STATE_H
#define SFX_CODELETS_KINETIC_STATE_H

#include "codelets/codelet.h"
#include "codelets/kinetic/lattice.h"

struct sfx_kinetic_state {
    struct sfx_variant variant;
    struct sfx_kinetic_physics physics;
    int count, pitch; /* nodes */
    int buffers[SFX_MOST_VELOCITIES];
    double *planes[SFX_MOST_PLANES];
};

static inline void sfx_kinetic_find_planes(struct sfx_kinetic_state *state, void *buffers[])
{
    struct sfx_kinetic_shape s = sfx_model_shape(state->variant);
    for (int plane = 0; plane < sfx_plane_count(s); plane++) {
        struct sfx_plane_place place = sfx_place_of_plane(s, plane);
        double *first = (double *)sfx_buffer(buffers, state->buffers[place.velocity]);
        state->planes[plane] = first ? first + (size_t)place.component * state->pitch : NULL;
    }
}

SFX_INLINE void sfx_kinetic_load(struct sfx_variant v, const struct sfx_kinetic_state *state,
                                 int node, sfx_pack *f, sfx_pack *w)
{
    FOR_UNROLLED (plane, sfx_plane_count(sfx_model_shape(v)))
        f[plane] = sfx_pack_stream(state->planes[plane] + node);
    sfx_kinetic_moments(sfx_model_shape(v), &state->physics, f, w);
}

#endif
