/* Samples are unpacked here because libtiff's RGBA interface keeps only their top 8 bits, which
 * turns a 16-bit label image black, and refuses depths such as 12. */
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

#include "base/error.h"
#include "base/memory.h"
#include "meshes/image_grey.h"

enum {
    MAX_BITS = 16,
    MAX_SAMPLES = 8,
    RGBA_REFUSAL_SIZE = 1024, /* fixed by libtiff */
};

struct format {
    uint16_t bits, samples, photometric, sample_format, orientation;
    bool planar; /* each sample has strips or tiles of its own */
    int alpha;   /* which sample it is, or 0 */
    bool premultiplied;
    uint16_t *palette[3];
};

/* A decoded strip or tile. */
struct block {
    uint32_t x, y, width, height;
    int planes;
    size_t row_size, plane_size;
    uint8_t *bytes;
};

/* libtiff's handlers take no context before version 4.5. */
static _Thread_local char first_error[256];

static void SFX_PRINTF(2, 0) on_error(const char *module, const char *format, va_list arguments)
{
    (void)module;
    if (!first_error[0])
        vsnprintf(first_error, sizeof first_error, format, arguments);
}

/* The fax, PackBits and JPEG decoders only warn of damage, and make up the pixels. */
static void SFX_PRINTF(2, 0) on_warning(const char *module, const char *format, va_list arguments)
{
    static const char *const signs[] = {"Premature", "Corrupt", "length mismatch", "Discarding"};
    char text[sizeof first_error];
    (void)module;
    vsnprintf(text, sizeof text, format, arguments);
    for (int i = 0; i < SFX_COUNT(signs); i++)
        if (!first_error[0] && strstr(text, signs[i]))
            memcpy(first_error, text, sizeof text);
}

static int fail_damaged(void)
{
    return sfx_fail(SFX_BAD_INPUT, "the TIFF file is truncated or damaged (%s)",
                    first_error[0] ? first_error : "its tags do not describe its data");
}

/* Thumbnails and the levels of a pyramid are not pages. */
static int select_only_page(TIFF *tiff)
{
    int pages = 0;
    tdir_t page = 0;
    first_error[0] = '\0';
    do {
        uint32_t kind = 0;
        uint32_t depth = 1;
        TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
        TIFFGetField(tiff, TIFFTAG_IMAGEDEPTH, &depth);
        if (depth > 1)
            return sfx_fail(SFX_BAD_INPUT,
                            "the TIFF file is a stack of %u slices; save one slice on its own",
                            depth);
        if (!(kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK))) {
            page = TIFFCurrentDirectory(tiff);
            pages++;
        }
    } while (TIFFReadDirectory(tiff));
    if (pages > 1)
        return sfx_fail(SFX_BAD_INPUT,
                        "the TIFF file is a stack of %d pages; save one slice on its own", pages);
    if (first_error[0] || !TIFFSetDirectory(tiff, page))
        return fail_damaged();
    /* Complaints about tags that libtiff went on to skip say nothing of the pixels. */
    first_error[0] = '\0';
    return SFX_OK;
}

static int colour_samples(const struct format *format)
{
    return format->photometric == PHOTOMETRIC_RGB ? 3 : 1;
}

static void find_alpha(TIFF *tiff, struct format *format)
{
    uint16_t count = 0;
    uint16_t *kinds = NULL;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (int i = 0; i < count && count < format->samples; i++) {
        if (kinds[i] != EXTRASAMPLE_UNSPECIFIED) {
            format->alpha = format->samples - count + i;
            format->premultiplied = kinds[i] == EXTRASAMPLE_ASSOCALPHA;
            return;
        }
    }
}

static int check_compression(TIFF *tiff)
{
    uint16_t compression = COMPRESSION_NONE;
    TIFFGetField(tiff, TIFFTAG_COMPRESSION, &compression);
    if (TIFFIsCODECConfigured(compression))
        return SFX_OK;
    return sfx_fail(SFX_BAD_INPUT,
                    "this libtiff lacks TIFF compression %d; save the image with LZW or as PNG",
                    compression);
}

static int read_format(TIFF *tiff, struct format *format)
{
    uint16_t planar = PLANARCONFIG_CONTIG;
    *format = (struct format){.photometric = PHOTOMETRIC_MINISBLACK};
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &format->photometric);
    TIFFGetField(tiff, TIFFTAG_PLANARCONFIG, &planar);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &format->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &format->samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &format->sample_format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ORIENTATION, &format->orientation);
    format->planar = planar == PLANARCONFIG_SEPARATE;
    find_alpha(tiff, format);

    bool floating = format->sample_format == SAMPLEFORMAT_IEEEFP;
    if (floating || format->bits < 1 || format->bits > MAX_BITS)
        return sfx_fail(SFX_BAD_INPUT,
                        "%d-bit %s samples are not supported; convert the image to 8 or 16-bit "
                        "integers",
                        format->bits, floating ? "floating-point" : "integer");
    if (format->samples > MAX_SAMPLES)
        return sfx_fail(SFX_BAD_INPUT, "%d channels are not supported; convert the image to grey",
                        format->samples);
    if (format->samples < colour_samples(format))
        return fail_damaged();
    if (format->photometric == PHOTOMETRIC_PALETTE &&
        !TIFFGetField(tiff, TIFFTAG_COLORMAP, &format->palette[0], &format->palette[1],
                      &format->palette[2]))
        return fail_damaged();
    return SFX_OK;
}

/* libtiff puts 16-bit samples in the host's byte order; other depths are a big-endian stream. */
static uint32_t unpack(const uint8_t *row, size_t index, unsigned bits)
{
    if (bits == 16) {
        uint16_t value;
        memcpy(&value, row + 2 * index, sizeof value);
        return value;
    }
    size_t end = (index + 1) * bits;
    uint32_t window = 0;
    for (size_t byte = index * bits / 8; byte * 8 < end; byte++)
        window = window << 8 | row[byte];
    return window >> (SFX_ROUND_UP(end, 8) - end) & ((1U << bits) - 1);
}

static uint32_t sample(const struct format *format, const struct block *block, size_t x, size_t y,
                       size_t channel)
{
    const uint8_t *row = block->bytes + y * block->row_size;
    if (format->planar)
        return unpack(row + channel * block->plane_size, x, format->bits);
    return unpack(row, x * format->samples + channel, format->bits);
}

/* A sample on the scale from 0 to SFX_WHITE. */
static uint32_t level(const struct format *format, uint32_t value)
{
    if (format->sample_format == SAMPLEFORMAT_INT)
        value ^= 1U << (format->bits - 1);
    return value * SFX_WHITE / ((1U << format->bits) - 1);
}

static uint32_t grey_at(const struct format *format, const struct block *block, size_t x, size_t y)
{
    uint32_t first = sample(format, block, x, y, 0);
    switch (format->photometric) {
    case PHOTOMETRIC_PALETTE:
        return sfx_luma(format->palette[0][first], format->palette[1][first],
                        format->palette[2][first]);
    case PHOTOMETRIC_RGB:
        return sfx_luma(level(format, first), level(format, sample(format, block, x, y, 1)),
                        level(format, sample(format, block, x, y, 2)));
    case PHOTOMETRIC_MINISWHITE:
        return SFX_WHITE - level(format, first);
    default:
        return level(format, first);
    }
}

static void store_block(const struct format *format, const struct block *block,
                        struct sfx_grey_image *image)
{
    size_t width = SFX_MIN(block->width, image->width - block->x);
    size_t height = SFX_MIN(block->height, image->height - block->y);
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            uint32_t grey = grey_at(format, block, x, y);
            uint32_t alpha = SFX_WHITE;
            if (format->alpha)
                alpha = level(format, sample(format, block, x, y, format->alpha));
            if (format->premultiplied && alpha > 0)
                grey = SFX_MIN(grey, alpha) * SFX_WHITE / alpha;
            sfx_grey_set(image, block->x + x, block->y + y, grey, alpha);
        }
    }
}

static int create_block(TIFF *tiff, const struct format *format, const struct sfx_grey_image *image,
                        struct block *block)
{
    *block = (struct block){.width = image->width, .planes = format->planar ? format->samples : 1};
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &block->width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &block->height);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &block->height);
        block->height = SFX_MIN(block->height, (uint32_t)image->height);
    }
    uint64_t pixels = (uint64_t)block->width * block->height;
    if (pixels == 0 || pixels > SFX_IMAGE_MAX_PIXELS)
        return fail_damaged();
    size_t row_samples = (size_t)block->width * (format->planar ? 1 : format->samples);
    block->row_size = SFX_CEIL_DIV(row_samples * format->bits, 8);
    block->plane_size = block->row_size * block->height;
    block->bytes = sfx_alloc(block->planes, block->plane_size);
    return SFX_OK;
}

static bool decode_block(TIFF *tiff, struct block *block)
{
    tmsize_t size = (tmsize_t)block->plane_size;
    for (int plane = 0; plane < block->planes; plane++) {
        uint8_t *bytes = block->bytes + plane * block->plane_size;
        tmsize_t decoded =
            TIFFIsTiled(tiff)
                ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, block->x, block->y, 0, plane),
                                      bytes, size)
                : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, block->y, plane), bytes, size);
        if (decoded <= 0 || first_error[0])
            return false;
    }
    return true;
}

static int read_blocks(TIFF *tiff, const struct format *format, struct block *block,
                       struct sfx_grey_image *image)
{
    for (block->y = 0; block->y < (uint32_t)image->height; block->y += block->height) {
        for (block->x = 0; block->x < (uint32_t)image->width; block->x += block->width) {
            if (!decode_block(tiff, block))
                return fail_damaged();
            store_block(format, block, image);
        }
    }
    return SFX_OK;
}

static int read_samples(TIFF *tiff, const struct format *format, struct sfx_grey_image *image)
{
    struct block block;
    SFX_TRY(create_block(tiff, format, image, &block));
    int status = read_blocks(tiff, format, &block, image);
    free(block.bytes);
    return status;
}

/* YCbCr, CMYK and Lab, which libtiff converts. Asking for the file's own orientation leaves the
 * pixels in the file's order. */
static int read_converted(TIFF *tiff, const struct format *format, struct sfx_grey_image *image)
{
    char refusal[RGBA_REFUSAL_SIZE];
    if (!TIFFRGBAImageOK(tiff, refusal))
        return sfx_fail(SFX_BAD_INPUT, "unsupported TIFF colours (%s); convert the image to grey",
                        refusal);
    uint32_t *raster = sfx_alloc((size_t)image->width * image->height, sizeof *raster);
    bool decoded = TIFFReadRGBAImageOriented(tiff, image->width, image->height, raster,
                                             format->orientation, 1);
    const uint32_t widen = SFX_WHITE / UINT8_MAX;
    const uint32_t *pixel = raster;
    for (int y = 0; decoded && y < image->height; y++) {
        for (int x = 0; x < image->width; x++, pixel++) {
            uint32_t luma = sfx_luma(TIFFGetR(*pixel), TIFFGetG(*pixel), TIFFGetB(*pixel));
            sfx_grey_set(image, x, y, widen * luma, widen * TIFFGetA(*pixel));
        }
    }
    free(raster);
    return decoded && !first_error[0] ? SFX_OK : fail_damaged();
}

/* Orientations 1 to 4, and again 5 to 8, start at the corners clockwise from the top left. */
static void orient(struct sfx_grey_image *image, int orientation)
{
    int corner = (orientation - ORIENTATION_TOPLEFT) % 4;
    image->transposed = orientation >= ORIENTATION_LEFTTOP;
    image->from_right = corner == 1 || corner == 2;
    image->from_bottom = corner >= 2;
}

static int decode(TIFF *tiff, struct sfx_grey_image *image)
{
    struct format format;
    uint32_t width = 0;
    uint32_t height = 0;
    SFX_TRY(select_only_page(tiff));
    SFX_TRY(check_compression(tiff));
    SFX_TRY(read_format(tiff, &format));
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    SFX_TRY(sfx_grey_create(image, width, height));
    orient(image, format.orientation);
    if (format.photometric <= PHOTOMETRIC_PALETTE)
        return read_samples(tiff, &format, image);
    return read_converted(tiff, &format, image);
}

int sfx_grey_read_tiff(const char *path, struct sfx_grey_image *image)
{
    TIFFErrorHandler error_handler = TIFFSetErrorHandler(on_error);
    TIFFErrorHandler warning_handler = TIFFSetWarningHandler(on_warning);
    first_error[0] = '\0';
    TIFF *tiff = TIFFOpen(path, "rm");
    int status = tiff ? decode(tiff, image) : fail_damaged();
    if (tiff)
        TIFFClose(tiff);
    TIFFSetErrorHandler(error_handler);
    TIFFSetWarningHandler(warning_handler);
    return status;
}
