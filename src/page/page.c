#include "src/page/page.h"

#include <string.h>

#include "base/files.h"

static const char style[] =
    "body{font:15px/1.5 system-ui,sans-serif;color:#1d2330;background:#fff;max-width:1100px;"
    "margin:2em auto;padding:0 1em}\n"
    "h1{font-size:1.6em;margin-bottom:.3em;overflow-wrap:anywhere}\n"
    "h2{font-size:1.15em;margin-top:1.8em;border-bottom:1px solid #d9dde5}\n"
    ".alert{color:#b2182b;font-weight:600}\n"
    ".table,pre{overflow-x:auto;margin-bottom:1em}\n"
    "pre{background:#f4f5f8;padding:1em;font-size:13px}\n"
    "table{border-collapse:collapse;font-size:13px;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.2em .7em;text-align:left;border-bottom:1px solid #e8eaf0}\n"
    "th{white-space:nowrap}\n"
    ".number{text-align:right}\n"
    "svg{max-width:100%;height:auto;vertical-align:top;font-size:13px}\n"
    "img{width:540px;max-width:100%;vertical-align:top}\n"
    "figure{display:inline-block;vertical-align:top;width:540px;max-width:100%;margin:0 0 1em}\n"
    "figcaption{font-size:13px;text-align:center;color:#555d6e}\n"
    "svg text{fill:#1d2330}\n"
    "svg .grid{stroke:#e3e6ec}\n"
    "svg .spread{stroke:#1d2330;stroke-width:1.3;fill:none}\n";

void sfx_page_begin(struct sfx_page *page, const char *title)
{
    page->stream = open_memstream(&page->html, &page->size);
    if (!page->stream)
        sfx_fatal("out of memory");
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n",
          page->stream);
    sfx_page_element(page, "title", title);
    fprintf(page->stream, "<style>\n%s</style>\n</head>\n<body>\n", style);
    sfx_page_element(page, "h1", title);
}

char *sfx_page_finish(struct sfx_page *page)
{
    fputs("</body>\n</html>\n", page->stream);
    if (fclose(page->stream) != 0)
        sfx_fatal("out of memory");
    return page->html;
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
