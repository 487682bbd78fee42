/* Obstacle masks from PNG and TIFF images. */
#ifndef SFX_MESHES_IMAGE_H
#define SFX_MESHES_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SFX_IMAGE_MAX_PIXELS = 1 << 28
};

/* A bit per pixel. Row 0 is the bottom of the picture; bit x % 64 of a word is column x. */
struct sfx_mask {
    int width, height;
    size_t words_per_row;
    uint64_t *bits;
};

struct sfx_image_rule {
    /* Pixels darker than this share of the way from the image's darkest grey to its lightest are
     * solid. An image of one grey is judged on the scale from black to white. */
    double threshold;
    bool invert; /* light is solid */
};

/* Transparent pixels are never solid. Messages start with the path. */
int sfx_image_read_mask(const char *path, struct sfx_image_rule rule, struct sfx_mask *mask);
void sfx_mask_release(struct sfx_mask *mask);

static inline bool sfx_mask_at(const struct sfx_mask *mask, int x, int y)
{
    return mask->bits[(size_t)y * mask->words_per_row + (size_t)x / 64] >> (x % 64) & 1;
}

#endif
