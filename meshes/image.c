#include "meshes/image.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "meshes/image_grey.h"

enum {
    SIGNATURE_SIZE = 4
};

/* Classic and BigTIFF, in both byte orders. */
static bool is_tiff(const char *signature)
{
    static const char known[][SIGNATURE_SIZE] = {
        {'I', 'I', 42, 0}, {'M', 'M', 0, 42}, {'I', 'I', 43, 0}, {'M', 'M', 0, 43}};
    for (int i = 0; i < SFX_COUNT(known); i++)
        if (memcmp(signature, known[i], SIGNATURE_SIZE) == 0)
            return true;
    return false;
}

static int decode_by_content(FILE *file, const char *path, struct sfx_grey_image *image)
{
    char signature[SIGNATURE_SIZE];
    size_t size = fread(signature, 1, sizeof signature, file);
    if (ferror(file) || fseek(file, 0, SEEK_SET) != 0)
        return sfx_fail(SFX_BAD_INPUT, "cannot read the image: %s", strerror(errno));
    if (size < sizeof signature)
        return sfx_fail(SFX_BAD_INPUT, "the file is %s", size == 0 ? "empty" : "truncated");
    if (memcmp(signature, "\x89PNG", 4) == 0)
        return sfx_grey_read_png(file, image);
    if (is_tiff(signature))
        return sfx_grey_read_tiff(path, image);
    if (memcmp(signature, "\xff\xd8\xff", 3) == 0)
        return sfx_fail(SFX_BAD_INPUT, "JPEG is not supported; convert the image to PNG or TIFF");
    return sfx_fail(SFX_BAD_INPUT, "not a PNG or TIFF image; convert it to one of these");
}

static int decode(const char *path, struct sfx_grey_image *image)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return sfx_fail(SFX_BAD_INPUT, "cannot open the image: %s", strerror(errno));
    int status = decode_by_content(file, path, image);
    fclose(file);
    return status;
}

/* The grey below which a pixel is dark. */
static double dividing_grey(const struct sfx_grey_image *image, double threshold)
{
    size_t pixels = (size_t)image->width * (size_t)image->height;
    int darkest = SFX_WHITE;
    int lightest = 0;
    for (size_t pixel = 0; pixel < pixels; pixel++) {
        if (sfx_grey_is_opaque(image, pixel)) {
            darkest = SFX_MIN(darkest, image->grey[pixel]);
            lightest = SFX_MAX(lightest, image->grey[pixel]);
        }
    }
    if (darkest >= lightest)
        return threshold * SFX_WHITE;
    return darkest + threshold * (lightest - darkest);
}

static void mark(struct sfx_mask *mask, const struct sfx_grey_image *image, int file_x, int file_y,
                 bool solid)
{
    int across = image->transposed ? file_y : file_x;
    int along = image->transposed ? file_x : file_y;
    size_t x = (size_t)(image->from_right ? mask->width - 1 - across : across);
    size_t y = (size_t)(image->from_bottom ? along : mask->height - 1 - along);
    mask->bits[y * mask->words_per_row + x / 64] |= (uint64_t)solid << (x % 64);
}

static void apply_rule(const struct sfx_grey_image *image, struct sfx_image_rule rule,
                       struct sfx_mask *mask)
{
    mask->width = image->transposed ? image->height : image->width;
    mask->height = image->transposed ? image->width : image->height;
    mask->words_per_row = SFX_CEIL_DIV((size_t)mask->width, 64);
    mask->bits = sfx_alloc(mask->words_per_row * (size_t)mask->height, sizeof *mask->bits);

    double divide = dividing_grey(image, rule.threshold);
    size_t pixel = 0;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++, pixel++) {
            bool dark = image->grey[pixel] < divide;
            mark(mask, image, x, y, sfx_grey_is_opaque(image, pixel) && dark != rule.invert);
        }
    }
}

int sfx_image_read_mask(const char *path, struct sfx_image_rule rule, struct sfx_mask *mask)
{
    struct sfx_grey_image image = {0};
    *mask = (struct sfx_mask){0};
    int status = decode(path, &image);
    if (status == SFX_OK)
        apply_rule(&image, rule, mask);
    else
        sfx_error_set("%s: %s", path, sfx_error_message());
    sfx_grey_release(&image);
    return status;
}

void sfx_mask_release(struct sfx_mask *mask)
{
    free(mask->bits);
    *mask = (struct sfx_mask){0};
}
