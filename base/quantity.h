/* How a solver describes its results to the code that writes them. */
#ifndef SFX_BASE_QUANTITY_H
#define SFX_BASE_QUANTITY_H

#include <stdbool.h>

struct sfx_unit {
    const char *symbol; /* as UDUNITS spells it */
    const char *name;   /* for people; empty where the case chooses its own units */
};

/* Arguments for "%s%s%s" that name a unit between two texts, or nothing if it has no name. */
#define SFX_UNIT_TEXT(before, unit, after)                                                         \
    *(unit).name ? (before) : "", (unit).name, *(unit).name ? (after) : ""

/* A field or a column of a time series. */
struct sfx_quantity {
    const char *name;
    const char *unit; /* as UDUNITS spells it; "1" for none */
    const char *description;
    bool constant; /* does not change with time */
    bool on_faces; /* a profile between the levels, and on both ends */
};

/* A figure for the summary. */
struct sfx_diagnostic {
    const char *name;
    double value;
    const char *unit;
    bool is_flag;
    const char *text; /* in place of the value, or NULL */
};

struct sfx_diagnostics {
    struct sfx_diagnostic items[48];
    int count;
    const char *remark; /* a sentence that the figures need beside them, or NULL */
};

static inline void sfx_report(struct sfx_diagnostics *diagnostics, const char *name, double value,
                              const char *unit)
{
    diagnostics->items[diagnostics->count++] = (struct sfx_diagnostic){name, value, unit, false};
}

static inline void sfx_report_flag(struct sfx_diagnostics *diagnostics, const char *name,
                                   bool value)
{
    diagnostics->items[diagnostics->count++] = (struct sfx_diagnostic){name, value, "", true};
}

static inline void sfx_report_text(struct sfx_diagnostics *diagnostics, const char *name,
                                   const char *text)
{
    diagnostics->items[diagnostics->count++] = (struct sfx_diagnostic){name, .text = text};
}

#endif
