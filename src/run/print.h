/* Talking to the user. Only rank 0 does. */
#ifndef SFX_RUN_PRINT_H
#define SFX_RUN_PRINT_H

#include <stdbool.h>

#include "base/clock.h"
#include "base/portable.h"
#include "base/quantity.h"
#include "base/text.h"

void sfx_print_quietly(bool quiet);

/* To standard output, unless quiet. */
void sfx_say(const char *format, ...) SFX_PRINTF(1, 2);
/* A line to standard error. */
void sfx_warn(const char *format, ...) SFX_PRINTF(1, 2);

struct sfx_words {
    char text[32];
};

/* "1.5 GiB", "3.2 G" and "2 min 05 s". */
struct sfx_words sfx_bytes_text(double bytes);
struct sfx_words sfx_count_text(double count);
struct sfx_words sfx_seconds_text(double seconds);
/* "step 200 (t = 1.5 s)", or "step 200" where time counts steps. */
struct sfx_short_text sfx_moment_text(struct sfx_clock clock, struct sfx_unit time);

static inline const char *sfx_plural(int count)
{
    return count == 1 ? "" : "s";
}

#endif
