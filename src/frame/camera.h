/* Makes frames of the snapshot: tasks reduce it, and rank 0 gathers their samples. */
#ifndef SFX_FRAME_CAMERA_H
#define SFX_FRAME_CAMERA_H

#include "src/frame/lens.h"
#include "src/frame/scenes.h"

/* It must not be moved while it is open. */
struct sfx_camera {
    struct sfx_target target;
    struct sfx_lens lens;
    struct sfx_sampler sampler;
    int count;  /* of this rank's stencils */
    float *own; /* their samples */
    /* On rank 0, of all ranks. */
    int *counts, *starts, total;
    int *pixels;
    float *samples, *planes;
};

/* On rank 0, a value for each pixel, until the camera's next use. NaN is none. */
struct sfx_shot {
    const struct sfx_lens *lens;
    const struct sfx_scene *scene;
    float *values;
    float *flow[2]; /* or NULL */
    float *cover;   /* the share that is solid, or outside the mesh */
};

/* All but sfx_camera_sees are collective. */
void sfx_camera_open(struct sfx_camera *camera, struct sfx_solver *solver);
void sfx_camera_close(struct sfx_camera *camera);

bool sfx_camera_sees(const struct sfx_camera *camera, const struct sfx_scene *scene);
/* At the scene's cut. No frame may be under way. */
void sfx_camera_aim(struct sfx_camera *camera, const struct sfx_scene *scene);

/* The fields that a frame of the scene reads. */
struct sfx_channels sfx_scene_channels(const struct sfx_scene *scene);

/* A frame's three stages. The last two may run on another thread. */
void sfx_camera_submit(struct sfx_camera *camera, const struct sfx_scene *scene, int slot);
void sfx_camera_fetch(struct sfx_camera *camera, const struct sfx_scene *scene, int slot);
struct sfx_shot sfx_camera_gather(struct sfx_camera *camera, const struct sfx_scene *scene);

#endif
