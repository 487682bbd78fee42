/* Profiles against the height above the ground, from a CSV file. */
#ifndef SFX_GRAPHS_LES_INFLOW_TABLE_H
#define SFX_GRAPHS_LES_INFLOW_TABLE_H

#include <stddef.h>
#include <stdint.h>

#include "base/settings.h"

/* The fields of the state come first, in their order. */
enum sfx_inflow_column {
    SFX_INFLOW_TURBULENCE = 4,
    SFX_INFLOW_SPEED, /* straight into the domain */
    SFX_INFLOW_HEIGHT,
    SFX_INFLOW_COLUMNS
};

struct sfx_inflow_row {
    double values[SFX_INFLOW_COLUMNS];
};

/* All zeros is a table of nothing. The owner frees `rows`, whose heights rise. */
struct sfx_inflow_table {
    bool has[SFX_INFLOW_COLUMNS];
    struct sfx_inflow_row *rows;
    size_t count, capacity;
};

/* Reads the file that the case names under `key`. */
int sfx_inflow_table_read(const struct sfx_settings *settings, const char *key,
                          struct sfx_inflow_table *table);
/* Linear between rows, and constant beyond them. */
double sfx_inflow_table_at(const struct sfx_inflow_table *table, int column, double height);
/* Of its values, and not of how the file spells them. */
uint64_t sfx_inflow_table_hash(const struct sfx_inflow_table *table);

#endif
