#include <errno.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

#include "base/error.h"
#include "src/picture/canvas.h"

_Static_assert(sizeof(struct sfx_colour) == 3, "rows of the canvas go to libpng as they are");

static void on_error(png_structp png, png_const_charp cause)
{
    sfx_error_set("%s", ferror((FILE *)png_get_error_ptr(png)) ? strerror(errno) : cause);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp cause)
{
    (void)png;
    (void)cause;
}

static int encode(png_structp png, png_infop info, const struct sfx_canvas *canvas, FILE *file)
{
    if (setjmp(png_jmpbuf(png)))
        return SFX_FAILED;
    png_init_io(png, file);
    png_set_IHDR(png, info, canvas->width, canvas->height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* Differences between the rows of a smooth field are mostly runs of zeros. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_level(png, Z_BEST_SPEED);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    for (int y = 0; y < canvas->height; y++)
        png_write_row(png, (png_const_bytep)sfx_canvas_at(canvas, 0, y));
    png_write_end(png, NULL);
    return SFX_OK;
}

/* The message is the bare cause. */
static int write_file(const struct sfx_canvas *canvas, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return sfx_fail(SFX_FAILED, "%s", strerror(errno));
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, file, on_error, ignore_warning);
    png_infop info = png_create_info_struct(png);
    int status =
        info ? encode(png, info, canvas, file) : sfx_fail(SFX_FAILED, "libpng could not start");
    png_destroy_write_struct(&png, &info);
    if (fclose(file) != 0 && status == SFX_OK)
        return sfx_fail(SFX_FAILED, "%s", strerror(errno));
    return status;
}

int sfx_canvas_write_png(const struct sfx_canvas *canvas, const char *path)
{
    if (write_file(canvas, path) != SFX_OK)
        return sfx_fail(SFX_FAILED, "cannot write %s: %s", path, sfx_error_message());
    return SFX_OK;
}
