#include "meshes/image_grey.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

int sfx_grey_create(struct sfx_grey_image *image, uint32_t width, uint32_t height)
{
    uint64_t pixels = (uint64_t)width * height;
    if (pixels == 0)
        return sfx_fail(SFX_BAD_INPUT, "the image has no pixels");
    if (pixels > SFX_IMAGE_MAX_PIXELS)
        return sfx_fail(SFX_BAD_INPUT,
                        "the image has %u x %u pixels, and the limit is %d in all "
                        "(16384 x 16384); crop it or scale it down",
                        width, height, SFX_IMAGE_MAX_PIXELS);
    image->width = (int)width;
    image->height = (int)height;
    image->grey = sfx_alloc(pixels, sizeof *image->grey);
    image->transparent = sfx_alloc(SFX_CEIL_DIV(pixels, 64), sizeof *image->transparent);
    return SFX_OK;
}

void sfx_grey_release(struct sfx_grey_image *image)
{
    free(image->grey);
    free(image->transparent);
    *image = (struct sfx_grey_image){0};
}
