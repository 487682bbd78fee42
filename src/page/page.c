#include "src/page/page.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "src/page/assets.h"
#include "src/picture/picture.h"

void sfx_page_begin_fragment(struct sfx_page *page)
{
    page->stream = open_memstream(&page->html, &page->size);
    if (!page->stream)
        sfx_fatal("out of memory");
}

char *sfx_page_finish_fragment(struct sfx_page *page)
{
    if (fclose(page->stream) != 0)
        sfx_fatal("out of memory");
    return page->html;
}

void sfx_page_begin(struct sfx_page *page, const char *title)
{
    sfx_page_begin_fragment(page);
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n",
          page->stream);
    sfx_page_element(page, "title", title);
    fprintf(page->stream, "<style>\n%s</style>\n</head>\n<body>\n", sfx_asset_style_css);
    sfx_page_element(page, "h1", title);
}

char *sfx_page_finish(struct sfx_page *page)
{
    fputs("</body>\n</html>\n", page->stream);
    return sfx_page_finish_fragment(page);
}

void sfx_page_text(struct sfx_page *page, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            fprintf(page->stream, "&#%d;", *text);
        else
            fputc(*text, page->stream);
    }
}

void sfx_page_element(struct sfx_page *page, const char *tag, const char *text)
{
    fprintf(page->stream, "<%s>", tag);
    sfx_page_text(page, text);
    fprintf(page->stream, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

void sfx_page_table(struct sfx_page *page, const struct sfx_table *table)
{
    static const char *const tags[2][2] = {{"th", "th class=number"}, {"td", "td class=number"}};
    fputs("<div class=table><table>\n", page->stream);
    for (int row = 0; row < sfx_table_rows(table); row++) {
        fputs("<tr>", page->stream);
        for (int column = 0; column < table->columns; column++)
            sfx_page_element(page, tags[row > 0][sfx_table_is_numeric(table, column)],
                             sfx_table_cell(table, row, column));
        fputs("</tr>\n", page->stream);
    }
    fputs("</table></div>\n", page->stream);
}

void sfx_page_section(struct sfx_page *page, const char *heading, struct sfx_table table)
{
    if (sfx_table_rows(&table) > 1) {
        sfx_page_element(page, "h2", heading);
        sfx_page_table(page, &table);
    }
    sfx_table_free(&table);
}

static void put_base64(struct sfx_page *page, FILE *file)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (;;) {
        unsigned char bytes[3] = {0};
        size_t count = fread_unlocked(bytes, 1, sizeof bytes, file);
        if (count == 0)
            return;
        unsigned bits = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
        for (size_t i = 0; i < 4; i++)
            fputc_unlocked(i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=', page->stream);
    }
}

int sfx_page_picture(struct sfx_page *page, const char *path, const char *description)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return sfx_fail_file("read", path);
    fputs("<img alt=\"", page->stream);
    sfx_page_text(page, description);
    fputs("\" src=\"data:image/png;base64,", page->stream);
    put_base64(page, file);
    fputs("\">\n", page->stream);
    int status = ferror(file) ? sfx_fail_file("read", path) : SFX_OK;
    fclose(file);
    return status;
}

void sfx_page_hidden_greys(struct sfx_page *page, const uint8_t *bytes, int columns, int rows)
{
    png_image image = {.version = PNG_IMAGE_VERSION, .width = columns, .height = rows};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *png = sfx_alloc(size, 1);
    FILE *file = NULL;
    if (!png_image_write_to_memory(&image, png, &size, 0, bytes, 0, NULL) ||
        !(file = fmemopen(png, size, "rb")))
        sfx_fatal("out of memory");
    fputs("<img hidden alt=\"\" src=\"data:image/png;base64,", page->stream);
    put_base64(page, file);
    fputs("\">\n", page->stream);
    fclose(file);
    free(png);
}

void sfx_page_viewer_script(struct sfx_page *page, const char *script)
{
    fputs("<script>\n\"use strict\";\nconst PALETTES = [", page->stream);
    for (int diverging = 0; diverging < 2; diverging++) {
        uint8_t colours[SFX_SHADES][3];
        sfx_picture_palette(diverging, colours);
        fputc('"', page->stream);
        for (int i = 0; i < SFX_SHADES; i++)
            fprintf(page->stream, "%02x%02x%02x", colours[i][0], colours[i][1], colours[i][2]);
        fputs("\",", page->stream);
    }
    fprintf(page->stream, "];\n%s%s</script>\n", sfx_asset_viewer_js, script);
}
