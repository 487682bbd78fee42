#include <png.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "meshes/image_grey.h"

struct decoder {
    png_structp png;
    png_infop info;
    png_bytep row;
};

/* The pixels that one pass over the file delivers. */
struct pass {
    int first_x, first_y;
    int step_x, step_y;
};

static void on_error(png_structp png, png_const_charp cause)
{
    if (feof((FILE *)png_get_error_ptr(png)))
        sfx_error_set("the PNG file is truncated");
    else
        sfx_error_set("the PNG file is damaged (%s)", cause);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp cause)
{
    (void)png;
    (void)cause;
}

static uint32_t sample(png_const_bytep pixel, size_t channel)
{
    return (uint32_t)pixel[2 * channel] << 8 | pixel[2 * channel + 1];
}

static void read_pass(struct decoder *decoder, struct pass pass, struct sfx_grey_image *image)
{
    if (pass.first_x >= image->width)
        return;
    size_t channels = png_get_channels(decoder->png, decoder->info);
    for (int y = pass.first_y; y < image->height; y += pass.step_y) {
        png_read_row(decoder->png, decoder->row, NULL);
        png_const_bytep pixel = decoder->row;
        for (int x = pass.first_x; x < image->width; x += pass.step_x, pixel += 2 * channels) {
            uint32_t grey = sample(pixel, 0);
            if (channels >= 3)
                grey = sfx_luma(grey, sample(pixel, 1), sample(pixel, 2));
            uint32_t alpha = channels % 2 == 0 ? sample(pixel, channels - 1) : SFX_WHITE;
            sfx_grey_set(image, x, y, grey, alpha);
        }
    }
}

static void read_pixels(struct decoder *decoder, struct sfx_grey_image *image)
{
    if (png_get_interlace_type(decoder->png, decoder->info) == PNG_INTERLACE_NONE) {
        read_pass(decoder, (struct pass){0, 0, 1, 1}, image);
        return;
    }
    for (int i = 0; i < PNG_INTERLACE_ADAM7_PASSES; i++) {
        struct pass pass = {PNG_PASS_START_COL(i), PNG_PASS_START_ROW(i), PNG_PASS_COL_OFFSET(i),
                            PNG_PASS_ROW_OFFSET(i)};
        read_pass(decoder, pass, image);
    }
}

static int decode(struct decoder *decoder, FILE *file, struct sfx_grey_image *image)
{
    if (setjmp(png_jmpbuf(decoder->png)))
        return SFX_BAD_INPUT;
    png_structp png = decoder->png;
    png_infop info = decoder->info;
    png_init_io(png, file);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* By default a damaged tRNS chunk is dropped, which would change the mask in silence. */
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);
    SFX_TRY(
        sfx_grey_create(image, png_get_image_width(png, info), png_get_image_height(png, info)));

    /* Also turns a palette into RGB and tRNS into alpha. */
    png_set_expand_16(png);
    png_read_update_info(png, info);
    decoder->row = sfx_alloc(png_get_rowbytes(png, info), 1);
    read_pixels(decoder, image);
    png_read_end(png, NULL);
    return SFX_OK;
}

int sfx_grey_read_png(FILE *file, struct sfx_grey_image *image)
{
    struct decoder decoder = {0};
    decoder.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, file, on_error, ignore_warning);
    decoder.info = png_create_info_struct(decoder.png);
    int status = decoder.info ? decode(&decoder, file, image)
                              : sfx_fail(SFX_FAILED, "libpng could not start");
    png_destroy_read_struct(&decoder.png, &decoder.info, NULL);
    free(decoder.row);
    return status;
}
