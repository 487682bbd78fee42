/* What a frame can show: the solver's views, and then its other fields; in 3D, those for each
 * direction of the cut. */
#ifndef SFX_FRAME_SCENES_H
#define SFX_FRAME_SCENES_H

#include "graphs/solver.h"

enum {
    SFX_NO_FIELD = -1
};

struct sfx_scene {
    struct sfx_view view;
    int flow[2];  /* the velocity along the frame and up it, or no fields */
    int solid;    /* the share of a cell that obstacles take, or no field */
    double depth; /* of the view's own cut, from 0 to 1 */
    bool movable; /* there is more than one cut */
};

static inline bool sfx_scene_has_flow(const struct sfx_scene *scene)
{
    return scene->flow[0] != SFX_NO_FIELD && scene->flow[1] != SFX_NO_FIELD;
}

/* Returns the count of `*scenes`, which the caller frees. There is at least one. */
int sfx_scenes_list(const struct sfx_solver *solver, struct sfx_scene **scenes);

#endif
