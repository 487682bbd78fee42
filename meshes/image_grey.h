/* What the PNG and TIFF decoders hand to the threshold. Private to meshes/image*.c. */
#ifndef SFX_MESHES_IMAGE_GREY_H
#define SFX_MESHES_IMAGE_GREY_H

#include <stdio.h>

#include "meshes/image.h"

enum {
    SFX_WHITE = 65535
};

/* Pixels in the order of the file, which the three flags relate to the picture. */
struct sfx_grey_image {
    int width, height;
    uint16_t *grey;
    uint64_t *transparent; /* a bit per pixel */
    bool transposed;       /* the file's rows are the picture's columns */
    bool from_right, from_bottom;
};

/* Refuses a size beyond SFX_IMAGE_MAX_PIXELS before it allocates anything. */
int sfx_grey_create(struct sfx_grey_image *image, uint32_t width, uint32_t height);
void sfx_grey_release(struct sfx_grey_image *image);

/* Messages leave out the path. The caller releases the image, after a failure too. */
int sfx_grey_read_png(FILE *file, struct sfx_grey_image *image);
int sfx_grey_read_tiff(const char *path, struct sfx_grey_image *image);

/* Rec. 601 weights. They sum to 2^16, so that a grey keeps its value exactly. */
static inline uint32_t sfx_luma(uint32_t red, uint32_t green, uint32_t blue)
{
    return (19595 * red + 38470 * green + 7471 * blue + 32768) >> 16;
}

static inline void sfx_grey_set(struct sfx_grey_image *image, size_t x, size_t y, uint32_t grey,
                                uint32_t alpha)
{
    size_t pixel = y * (size_t)image->width + x;
    image->grey[pixel] = (uint16_t)grey;
    if (alpha <= SFX_WHITE / 2)
        image->transparent[pixel / 64] |= UINT64_C(1) << (pixel % 64);
}

static inline bool sfx_grey_is_opaque(const struct sfx_grey_image *image, size_t pixel)
{
    return !(image->transparent[pixel / 64] >> (pixel % 64) & 1);
}

#endif
