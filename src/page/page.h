/* Self-contained HTML pages: the skeleton, the look, text and tables. */
#ifndef SFX_PAGE_PAGE_H
#define SFX_PAGE_PAGE_H

#include <stdint.h>
#include <stdio.h>

#include "src/page/table.h"

/* It must not be moved between begin and finish. Markup may be printed to `stream`; any other text
 * goes through the functions below, which escape it. */
struct sfx_page {
    FILE *stream;
    char *html;
    size_t size;
};

void sfx_page_begin(struct sfx_page *page, const char *title);
/* The whole page. The caller frees it. */
char *sfx_page_finish(struct sfx_page *page);
/* The same for a piece of a page. */
void sfx_page_begin_fragment(struct sfx_page *page);
char *sfx_page_finish_fragment(struct sfx_page *page);

/* Safe between tags and inside a quoted attribute. */
void sfx_page_text(struct sfx_page *page, const char *text);
/* <tag>text</tag>, where `tag` may have attributes: "p class=alert". */
void sfx_page_element(struct sfx_page *page, const char *tag, const char *text);
void sfx_page_table(struct sfx_page *page, const struct sfx_table *table);
/* A heading and a table, unless that has no rows below its own headings. It frees the table. */
void sfx_page_section(struct sfx_page *page, const char *heading, struct sfx_table table);
/* Copies a PNG file into the page. */
int sfx_page_picture(struct sfx_page *page, const char *path, const char *description);
/* Bytes for a script to read, packed as a grey picture. */
void sfx_page_hidden_greys(struct sfx_page *page, const uint8_t *bytes, int columns, int rows);
/* viewer.js with the pictures' colours, and then a script of our own that uses it. */
void sfx_page_viewer_script(struct sfx_page *page, const char *script);

#endif
