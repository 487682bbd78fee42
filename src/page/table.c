#include "src/page/table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

void sfx_table_add(struct sfx_table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *cell = sfx_format_list(format, arguments);
    va_end(arguments);
    SFX_APPEND(table->cells, table->count, table->capacity) = cell;
}

struct sfx_table sfx_table_with_headings(const char *headings)
{
    struct sfx_table table = {0};
    for (; *headings; table.columns++) {
        int length = (int)strcspn(headings, "|");
        sfx_table_add(&table, "%.*s", length, headings);
        headings += length + (headings[length] != 0);
    }
    return table;
}

void sfx_table_free(struct sfx_table *table)
{
    for (size_t i = 0; i < table->count; i++)
        free(table->cells[i]);
    free(table->cells);
}

bool sfx_table_is_numeric(const struct sfx_table *table, int column)
{
    for (int row = 1; row < sfx_table_rows(table); row++) {
        unsigned char first = *sfx_table_cell(table, row, column);
        if (first && !isdigit(first))
            return false;
    }
    return true;
}

static int column_width(const struct sfx_table *table, int column)
{
    int width = 0;
    for (int row = 0; row < sfx_table_rows(table); row++)
        width = SFX_MAX(width, (int)strlen(sfx_table_cell(table, row, column)));
    return width;
}

char *sfx_table_plain(const struct sfx_table *table)
{
    char *text = NULL;
    for (size_t i = 0; i < table->count; i++) {
        int column = (int)i % table->columns;
        bool last = column == table->columns - 1;
        int width = column_width(table, column);
        if (!sfx_table_is_numeric(table, column))
            width = last ? 0 : -width;
        sfx_append(&text, "%*s%s", width, table->cells[i], last ? "\n" : "  ");
    }
    return text;
}

static void append_csv_cell(char **text, const char *cell)
{
    if (!strpbrk(cell, ",\"\r\n")) {
        sfx_append(text, "%s", cell);
        return;
    }
    sfx_append(text, "\"");
    for (; *cell; cell++)
        sfx_append(text, "%c%s", *cell, *cell == '"' ? "\"" : "");
    sfx_append(text, "\"");
}

char *sfx_table_csv(const struct sfx_table *table)
{
    char *text = NULL;
    for (size_t i = 0; i < table->count; i++) {
        append_csv_cell(&text, table->cells[i]);
        sfx_append(&text, "%c", (i + 1) % table->columns ? ',' : '\n');
    }
    return text;
}
