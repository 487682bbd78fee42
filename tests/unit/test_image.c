#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <tiffio.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "meshes/image.h"

enum {
    WIDTH = 75,
    HEIGHT = 37,
    TILE = 16,
    STRIP = 8,
    MAX_ROW_SIZE = 8 * WIDTH,
};

struct kind {
    int bits, samples;
    int colours;  /* a PNG colour type or a TIFF photometric interpretation */
    int light;    /* the sample of an open pixel; 0 stands for the largest */
    bool cut_out; /* open pixels are transparent black */
    bool interlaced, tiled, planar, big_endian;
    int compression, orientation, extra_pages;
};

static const struct sfx_image_rule halfway = {.threshold = 0.5};
static const struct kind grey_png = {8, 1, .colours = PNG_COLOR_TYPE_GRAY};
static const struct kind grey_tiff = {8, 1, .colours = PHOTOMETRIC_MINISBLACK};
static char *path; /* without an extension, as the content decides */

/* Counts rows from the top, and has no symmetry. */
static bool is_solid(int x, int y)
{
    return (x * x + 3 * y + x * y / 5) % 7 < 3;
}

static unsigned sample_at(struct kind kind, int x, int y, int channel)
{
    unsigned largest = (1U << kind.bits) - 1;
    if (kind.samples % 2 == 0 && channel == kind.samples - 1)
        return kind.cut_out && !is_solid(x, y) ? 0 : largest;
    if (is_solid(x, y) || (kind.cut_out && kind.samples % 2 == 0))
        return 0;
    return kind.light ? (unsigned)kind.light : largest;
}

static void pack(uint8_t *row, int index, int bits, unsigned value)
{
    for (int i = 0, bit = index * bits; i < bits; i++, bit++)
        row[bit / 8] |= (value >> (bits - 1 - i) & 1) << (7 - bit % 8);
}

static void write_png(struct kind kind)
{
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, WIDTH, HEIGHT, kind.bits, kind.colours, kind.interlaced, 0, 0);
    if (kind.colours == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, (png_color[]){{0, 0, 90}, {kind.cut_out ? 0 : 255, 0, 90}}, 2);
    if (kind.cut_out && kind.samples == 1)
        png_set_tRNS(png, info, (png_byte[]){255, 0}, 2, &(png_color_16){.gray = kind.light});
    png_write_info(png, info);
    int passes = png_set_interlace_handling(png);
    for (int y = 0; y < passes * HEIGHT; y++) {
        uint8_t row[MAX_ROW_SIZE] = {0};
        for (int i = 0; i < WIDTH * kind.samples; i++)
            pack(row, i, kind.bits,
                 sample_at(kind, i / kind.samples, y % HEIGHT, i % kind.samples));
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

static void set_tiff_tags(TIFF *tiff, struct kind kind, uint32_t width, uint32_t height)
{
    static uint16_t palette[256] = {65535, 0};
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, kind.bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, kind.samples);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, kind.colours);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
                 kind.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, SFX_MAX(kind.compression, COMPRESSION_NONE));
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, SFX_MAX(kind.orientation, ORIENTATION_TOPLEFT));
    if (kind.colours == PHOTOMETRIC_PALETTE)
        TIFFSetField(tiff, TIFFTAG_COLORMAP, palette, palette, palette);
    if (kind.samples % 2 == 0 && kind.colours != PHOTOMETRIC_SEPARATED)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_UNASSALPHA});
    if (kind.tiled) {
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TILE);
        TIFFSetField(tiff, TIFFTAG_TILELENGTH, TILE);
    } else {
        TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, STRIP);
    }
}

/* At a column and row of the file. */
static unsigned tiff_sample_at(struct kind kind, int column, int row, int channel)
{
    int right = WIDTH - 1;
    int bottom = HEIGHT - 1;
    int places[][2] = {{column, row},
                       {right - column, row},
                       {right - column, bottom - row},
                       {column, bottom - row},
                       {row, column},
                       {right - row, column},
                       {right - row, bottom - column},
                       {row, bottom - column}};
    const int *at = places[SFX_MAX(kind.orientation, 1) - 1];
    bool solid_is_high = kind.colours == PHOTOMETRIC_MINISWHITE ||
                         kind.colours == PHOTOMETRIC_PALETTE ||
                         kind.colours == PHOTOMETRIC_SEPARATED;
    if (solid_is_high)
        return is_solid(at[0], at[1]) ? SFX_MAX(kind.light, 1) : 0;
    return sample_at(kind, at[0], at[1], channel);
}

static void write_tiff_block(TIFF *tiff, struct kind kind, int left, int top, int plane, int rows)
{
    uint16_t block[TILE * MAX_ROW_SIZE] = {0};
    int channels = kind.planar ? 1 : kind.samples;
    int columns = kind.orientation >= ORIENTATION_LEFTTOP ? HEIGHT : WIDTH;
    int count = channels * (kind.tiled ? TILE : columns);
    tmsize_t row_size = SFX_CEIL_DIV(count * kind.bits, 8);
    for (int y = 0; y < rows; y++) {
        for (int i = 0; i < count; i++) {
            unsigned value =
                tiff_sample_at(kind, left + i / channels, top + y, plane + i % channels);
            if (kind.bits == 16)
                block[y * count + i] = value;
            else
                pack((uint8_t *)block + y * row_size, i, kind.bits, value);
        }
    }
    if (kind.tiled)
        TIFFWriteTile(tiff, block, left, top, 0, plane);
    else
        TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block, rows * row_size);
}

static void write_tiff(struct kind kind)
{
    int width = kind.orientation >= ORIENTATION_LEFTTOP ? HEIGHT : WIDTH;
    int height = WIDTH + HEIGHT - width;
    TIFF *tiff = TIFFOpen(path, kind.big_endian ? "wb8" : "wl");
    for (int page = 0; page <= kind.extra_pages; page++) {
        set_tiff_tags(tiff, kind, width, height);
        for (int plane = 0; plane < (kind.planar ? kind.samples : 1); plane++)
            for (int y = 0; y < height; y += kind.tiled ? TILE : STRIP)
                for (int x = 0; x < width; x += kind.tiled ? TILE : width)
                    write_tiff_block(tiff, kind, x, y, plane,
                                     kind.tiled ? TILE : SFX_MIN(STRIP, height - y));
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
}

static void write_bytes(const char *mode, long offset, const char *bytes)
{
    FILE *file = fopen(path, mode);
    fseek(file, offset, SEEK_SET);
    fputs(bytes, file);
    fclose(file);
}

static void assert_mask(struct sfx_image_rule rule, bool where_solid, bool where_open)
{
    struct sfx_mask mask;
    if (sfx_image_read_mask(path, rule, &mask) != SFX_OK)
        fail_msg("%s", sfx_error_message());
    assert_int_equal(mask.width, WIDTH);
    assert_int_equal(mask.height, HEIGHT);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            assert_int_equal(sfx_mask_at(&mask, x, HEIGHT - 1 - y),
                             is_solid(x, y) ? where_solid : where_open);
    sfx_mask_release(&mask);
}

static void assert_refused(const char *cause)
{
    struct sfx_mask mask;
    assert_int_equal(sfx_image_read_mask(path, halfway, &mask), SFX_BAD_INPUT);
    const char *message = sfx_error_message();
    if (strncmp(message, path, strlen(path)) != 0 || !strstr(message, cause))
        fail_msg("\"%s\" lacks the path or \"%s\"", message, cause);
}

static void every_kind_of_png_gives_the_same_mask(void **state)
{
    (void)state;
    static const struct kind kinds[] = {
        {1, 1, .colours = PNG_COLOR_TYPE_GRAY},
        {2, 1, .colours = PNG_COLOR_TYPE_GRAY},
        {4, 1, .colours = PNG_COLOR_TYPE_GRAY},
        {8, 1, PNG_COLOR_TYPE_GRAY, .light = 1},
        {16, 1, PNG_COLOR_TYPE_GRAY, .light = 1},
        {1, 1, PNG_COLOR_TYPE_PALETTE, .light = 1},
        {8, 1, PNG_COLOR_TYPE_PALETTE, .light = 1},
        {8, 3, .colours = PNG_COLOR_TYPE_RGB},
        {16, 4, PNG_COLOR_TYPE_RGBA, .light = 1},
        {8, 2, PNG_COLOR_TYPE_GA, .cut_out = true},
        {8, 4, PNG_COLOR_TYPE_RGBA, .cut_out = true},
        {4, 1, PNG_COLOR_TYPE_PALETTE, .light = 1, .cut_out = true},
    };
    for (int i = 0; i < 2 * SFX_COUNT(kinds); i++) {
        struct kind kind = kinds[i / 2];
        kind.interlaced = i % 2;
        write_png(kind);
        assert_mask(halfway, true, false);
    }
}

static void every_kind_of_tiff_gives_the_same_mask(void **state)
{
    (void)state;
    static const struct kind kinds[] = {
        {1, 1, PHOTOMETRIC_MINISWHITE, .compression = COMPRESSION_CCITTFAX4},
        {8, 1, PHOTOMETRIC_MINISWHITE, .compression = COMPRESSION_PACKBITS},
        {8, 1, PHOTOMETRIC_MINISBLACK, .compression = COMPRESSION_JPEG},
        {16, 1, PHOTOMETRIC_MINISBLACK, .light = 255, .big_endian = true},
        {4, 1, PHOTOMETRIC_PALETTE, .compression = COMPRESSION_LZW},
        {8, 3, PHOTOMETRIC_RGB, .compression = COMPRESSION_ADOBE_DEFLATE},
        {16, 3, PHOTOMETRIC_RGB, .light = 1, .planar = true},
        {8, 2, PHOTOMETRIC_MINISBLACK, .cut_out = true},
        {8, 4, PHOTOMETRIC_RGB, .cut_out = true, .planar = true},
        {8, 4, PHOTOMETRIC_SEPARATED, .light = 255},
    };
    for (int i = 0; i < 2 * SFX_COUNT(kinds); i++) {
        struct kind kind = kinds[i / 2];
        kind.tiled = i % 2;
        if (kind.compression && !TIFFIsCODECConfigured(kind.compression))
            continue;
        write_tiff(kind);
        assert_mask(halfway, true, false);
    }
}

static void tiff_labels_survive_at_every_depth(void **state)
{
    (void)state;
    for (int bits = 1; bits <= 16; bits++) {
        write_tiff((struct kind){bits, 1, PHOTOMETRIC_MINISBLACK, .light = 1});
        assert_mask(halfway, true, false);
    }
}

static void tiff_orientation_is_obeyed(void **state)
{
    (void)state;
    for (int turn = ORIENTATION_TOPLEFT; turn <= ORIENTATION_LEFTBOT; turn++) {
        write_tiff((struct kind){8, 1, PHOTOMETRIC_MINISBLACK, .orientation = turn});
        assert_mask(halfway, true, false);
        write_tiff((struct kind){8, 4, PHOTOMETRIC_SEPARATED, .light = 255, .orientation = turn});
        assert_mask(halfway, true, false);
    }
}

static void inverting_leaves_transparent_pixels_open(void **state)
{
    (void)state;
    struct sfx_image_rule inverted = {.threshold = 0.5, .invert = true};
    write_png(grey_png);
    assert_mask(inverted, false, true);
    write_png((struct kind){8, 1, PNG_COLOR_TYPE_GRAY, .light = 255, .cut_out = true});
    assert_mask(inverted, false, false);
}

static void the_threshold_divides_the_range_of_greys(void **state)
{
    (void)state;
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 4, .height = 1};
    assert_true(png_image_write_to_file(&image, path, 0, (uint8_t[]){100, 120, 160, 200}, 0, NULL));
    const double thresholds[] = {0.1, 0.5, 0.9};
    for (int i = 0; i < SFX_COUNT(thresholds); i++) {
        struct sfx_mask mask;
        assert_int_equal(
            sfx_image_read_mask(path, (struct sfx_image_rule){thresholds[i], false}, &mask),
            SFX_OK);
        assert_int_equal(mask.bits[0], (2 << i) - 1);
        sfx_mask_release(&mask);
    }
}

static void assert_every_truncation_refused(void)
{
    struct stat file;
    assert_int_equal(stat(path, &file), 0);
    for (off_t size = file.st_size - 1; size > 0; size -= 7) {
        assert_int_equal(truncate(path, size), 0);
        assert_refused("truncated");
    }
}

static void truncated_and_damaged_files_are_refused(void **state)
{
    (void)state;
    write_png(grey_png);
    assert_every_truncation_refused();
    write_tiff(grey_tiff);
    assert_every_truncation_refused();
    write_png(grey_png);
    write_bytes("r+b", 60, "damage");
    assert_refused("damaged");
    write_tiff(
        (struct kind){8, 1, PHOTOMETRIC_MINISBLACK, .compression = COMPRESSION_ADOBE_DEFLATE});
    write_bytes("r+b", 20, "damage");
    assert_refused("damaged");
}

static void other_files_are_refused_by_name(void **state)
{
    (void)state;
    write_tiff((struct kind){8, 1, PHOTOMETRIC_MINISBLACK, .extra_pages = 2});
    assert_refused("stack of 3 pages");
    write_bytes("wb", 0, "\xff\xd8\xff\xe0");
    assert_refused("JPEG is not supported; convert");
    write_bytes("wb", 0, "some text");
    assert_refused("not a PNG or TIFF");
    write_bytes("wb", 0, "");
    assert_refused("empty");
    unlink(path);
    assert_refused("No such file");
}

static void the_header_alone_shows_an_image_too_large(void **state)
{
    (void)state;
    uint8_t bytes[16] = {0};
    TIFF *tiff = TIFFOpen(path, "w");
    set_tiff_tags(tiff, grey_tiff, 16385, 16384);
    TIFFWriteRawStrip(tiff, 0, bytes, sizeof bytes);
    TIFFClose(tiff);
    assert_refused("the limit is 268435456");

    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, 65536, 65536, 1, PNG_COLOR_TYPE_GRAY, 0, 0, 0);
    png_write_info(png, info);
    png_write_chunk(png, (png_const_bytep) "IDAT", bytes, sizeof bytes);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    assert_refused("the limit is 268435456");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_png_gives_the_same_mask),
        cmocka_unit_test(every_kind_of_tiff_gives_the_same_mask),
        cmocka_unit_test(tiff_labels_survive_at_every_depth),
        cmocka_unit_test(tiff_orientation_is_obeyed),
        cmocka_unit_test(inverting_leaves_transparent_pixels_open),
        cmocka_unit_test(the_threshold_divides_the_range_of_greys),
        cmocka_unit_test(truncated_and_damaged_files_are_refused),
        cmocka_unit_test(other_files_are_refused_by_name),
        cmocka_unit_test(the_header_alone_shows_an_image_too_large),
    };
    char folder[] = P_tmpdir "/starflux-image-XXXXXX";
    if (!mkdtemp(folder))
        return EXIT_FAILURE;
    path = sfx_format("%s/mask", folder);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    rmdir(folder);
    free(path);
    return failures;
}
