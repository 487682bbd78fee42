/* A frame as src/page/viewer.js takes it: a description, and a byte for each pixel. */
#ifndef SFX_FRAME_ENCODE_H
#define SFX_FRAME_ENCODE_H

#include <jansson.h>

#include "src/frame/camera.h"

/* Its size, title, axes and colour scale. */
json_t *sfx_frame_describe(const struct sfx_shot *shot, const double range[2]);
/* "step 200 (t = 1.5 s)" */
json_t *sfx_frame_moment(const struct sfx_solver *solver, struct sfx_clock clock);

/* Places on the colour scale, from 0 to 254; 255 is no value. */
void sfx_frame_shades(const float *values, size_t count, const double range[2], uint8_t *shades);
/* From 0 to 255. Returns whether any pixel is covered. */
bool sfx_frame_cover(const struct sfx_shot *shot, uint8_t *cover);

/* The velocity's means over blocks of pixels, scaled to fill 16 bits. */
struct sfx_coarse_flow {
    int blocks[2], pixels_per_block[2];
    int16_t *pairs; /* the caller frees them */
};

struct sfx_coarse_flow sfx_frame_flow(const struct sfx_shot *shot);

#endif
