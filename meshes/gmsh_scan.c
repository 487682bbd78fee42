#include "meshes/gmsh_scan.h"

#include <ctype.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

void sfx_scan_fail(struct sfx_scan *scan, const char *format, ...)
{
    if (scan->failed)
        return;
    scan->failed = true;
    va_list arguments;
    va_start(arguments, format);
    char *reason = sfx_format_list(format, arguments);
    va_end(arguments);
    long line = 1;
    for (const char *c = scan->start; c < scan->at; c++)
        line += *c == '\n';
    if (scan->binary_file)
        sfx_error_set("byte %td: %s", scan->at - scan->start, reason);
    else
        sfx_error_set("line %ld: %s", line, reason);
    free(reason);
}

static void fail_truncated(struct sfx_scan *scan)
{
    sfx_scan_fail(scan, "the file is truncated");
}

bool sfx_scan_more(struct sfx_scan *scan)
{
    while (isspace((unsigned char)*scan->at))
        scan->at++;
    return !scan->failed && scan->at < scan->end;
}

static void take_bytes(struct sfx_scan *scan, void *value, int size)
{
    if (scan->end - scan->at < size)
        fail_truncated(scan);
    if (scan->failed)
        return;
    for (int i = 0; i < size; i++)
        ((char *)value)[i] = scan->at[scan->swapped ? size - 1 - i : i];
    scan->at += size;
}

/* Moves past a number in text that ends at `stop`. A section's end must follow it. */
static bool accept(struct sfx_scan *scan, const char *stop, const char *expected)
{
    if (sfx_scan_more(scan) && stop > scan->at && isspace((unsigned char)*stop))
        scan->at = stop;
    else if (scan->failed || scan->at + strcspn(scan->at, " \t\r\n") == scan->end)
        fail_truncated(scan);
    else
        sfx_scan_fail(scan, "expected %s", expected);
    return !scan->failed;
}

static long text_integer(struct sfx_scan *scan)
{
    char *stop = NULL;
    long value = strtol(scan->at, &stop, 10);
    return accept(scan, stop, "a whole number") ? value : 0;
}

static long within(struct sfx_scan *scan, long value, long least, long most)
{
    if (value < least || value > most)
        sfx_scan_fail(scan, "the number %ld is out of range", value);
    return scan->failed ? 0 : value;
}

int sfx_scan_int(struct sfx_scan *scan)
{
    if (!scan->binary)
        return (int)within(scan, text_integer(scan), -INT_MAX, INT_MAX);
    int32_t value = 0;
    take_bytes(scan, &value, sizeof value);
    return (int)within(scan, value, -INT_MAX, INT_MAX);
}

long sfx_scan_size(struct sfx_scan *scan)
{
    int64_t value = 0;
    if (!scan->binary)
        value = text_integer(scan);
    else if (scan->size_bytes == 4)
        value = sfx_scan_int(scan);
    else
        take_bytes(scan, &value, sizeof value);
    return within(scan, value, 0, LONG_MAX - 1);
}

double sfx_scan_real(struct sfx_scan *scan)
{
    double value = 0;
    if (scan->binary) {
        take_bytes(scan, &value, sizeof value);
        return value;
    }
    char *stop = NULL;
    value = strtod(scan->at, &stop);
    return accept(scan, stop, "a number") ? value : 0;
}

int sfx_scan_bound(struct sfx_scan *scan, long count, int numbers)
{
    long room = (scan->end - scan->at) / (scan->binary ? 4 : 2) / numbers;
    if (count < 0 || count > SFX_MIN(room, INT_MAX))
        sfx_scan_fail(
            scan, "the rest of the file cannot hold %ld items: it is truncated or damaged", count);
    return scan->failed ? 0 : (int)count;
}

int sfx_scan_count(struct sfx_scan *scan, int numbers)
{
    return sfx_scan_bound(scan, sfx_scan_size(scan), numbers);
}

void sfx_scan_word(struct sfx_scan *scan, char word[SFX_SCAN_WORD_SIZE])
{
    if (!sfx_scan_more(scan))
        fail_truncated(scan);
    int length = 0;
    for (; scan->at < scan->end && !isspace((unsigned char)*scan->at); scan->at++)
        if (length < SFX_SCAN_WORD_SIZE - 1)
            word[length++] = isprint((unsigned char)*scan->at) ? *scan->at : (char)'?';
    word[length] = 0;
}

void sfx_scan_end_line(struct sfx_scan *scan)
{
    scan->at += strcspn(scan->at, "\r\n");
    scan->at += strspn(scan->at, "\r");
    scan->at += *scan->at == '\n';
}

char *sfx_scan_name(struct sfx_scan *scan)
{
    const char *first = scan->at + strspn(scan->at, " \t");
    first += *first == '"';
    size_t length = strcspn(first, "\"\r\n");
    sfx_scan_end_line(scan);
    return memcpy(sfx_alloc(length + 1, 1), first, length);
}
