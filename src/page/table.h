/* A table of text, for a page, a terminal or a CSV file. Its first row holds the headings. */
#ifndef SFX_PAGE_TABLE_H
#define SFX_PAGE_TABLE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/portable.h"

/* Set `columns` and zero the rest. */
struct sfx_table {
    int columns;
    char **cells;
    size_t count, capacity;
};

/* `headings` are joined by "|". */
struct sfx_table sfx_table_with_headings(const char *headings);
/* Adds the next cell, row by row. */
void sfx_table_add(struct sfx_table *table, const char *format, ...) SFX_PRINTF(2, 3);
void sfx_table_free(struct sfx_table *table);

static inline int sfx_table_rows(const struct sfx_table *table)
{
    return (int)table->count / table->columns;
}

static inline const char *sfx_table_cell(const struct sfx_table *table, int row, int column)
{
    return table->cells[row * table->columns + column];
}

/* Whether each cell below the heading is empty or starts with a digit. */
bool sfx_table_is_numeric(const struct sfx_table *table, int column);

/* In aligned columns, or as RFC 4180 has it. The caller frees these. */
char *sfx_table_plain(const struct sfx_table *table);
char *sfx_table_csv(const struct sfx_table *table);

#endif
