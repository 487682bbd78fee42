#include "src/run/print.h"

#include <stdarg.h>
#include <stdio.h>

#include "graphs/runtime/ranks.h"

static bool silent;

void sfx_print_quietly(bool quiet)
{
    silent = quiet;
}

void sfx_say(const char *format, ...)
{
    if (silent || sfx_rank() != 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    fflush(stdout);
}

void sfx_warn(const char *format, ...)
{
    if (sfx_rank() != 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    fputs("starflux: warning: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

static struct sfx_words scaled(double value, double base, const char *const *prefixes, int count)
{
    int power = 0;
    for (; value >= 999.5 && power + 1 < count; power++)
        value /= base;
    struct sfx_words words;
    snprintf(words.text, sizeof words.text, "%.3g%s", value, prefixes[power]);
    return words;
}

struct sfx_words sfx_bytes_text(double bytes)
{
    static const char *const units[] = {" bytes", " KiB", " MiB", " GiB", " TiB", " PiB"};
    return scaled(bytes, 1024, units, SFX_COUNT(units));
}

struct sfx_words sfx_count_text(double count)
{
    static const char *const prefixes[] = {"", " k", " M", " G", " T", " P"};
    return scaled(count, 1000, prefixes, SFX_COUNT(prefixes));
}

struct sfx_words sfx_seconds_text(double seconds)
{
    struct sfx_words words;
    long long whole = (long long)SFX_MIN(seconds, 1e12);
    if (whole < 100)
        snprintf(words.text, sizeof words.text, whole < 10 ? "%.2f s" : "%.0f s", seconds);
    else if (whole < 3600)
        snprintf(words.text, sizeof words.text, "%lld min %02lld s", whole / 60, whole % 60);
    else
        snprintf(words.text, sizeof words.text, "%lld h %02lld min", whole / 3600, whole / 60 % 60);
    return words;
}

struct sfx_short_text sfx_moment_text(struct sfx_clock clock, struct sfx_unit time)
{
    struct sfx_short_text moment;
    if (clock.time == (double)clock.step)
        snprintf(moment.text, sizeof moment.text, "step %lld", (long long)clock.step);
    else
        snprintf(moment.text, sizeof moment.text, "step %lld (t = %g%s%s%s)", (long long)clock.step,
                 clock.time, SFX_UNIT_TEXT(" ", time, ""));
    return moment;
}
