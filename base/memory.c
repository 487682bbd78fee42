#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"

void sfx_out_of_memory(double bytes)
{
    sfx_fatal("out of memory: could not allocate %.3g more bytes; use a smaller mesh, or ask for "
              "more memory",
              bytes);
}

static void *checked(void *items, size_t count, size_t size)
{
    if (!items)
        sfx_out_of_memory((double)count * (double)size);
    return items;
}

void *sfx_alloc(size_t count, size_t size)
{
    return checked(calloc(SFX_MAX(count, 1), size), count, size);
}

void *sfx_resize(void *items, size_t count, size_t size)
{
    return checked(reallocarray(items, SFX_MAX(count, 1), size), count, size);
}

/* Not by vasprintf, whose leaks the sanitizer cannot tell from Open MPI's. */
char *sfx_format_list(const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        sfx_fatal("a text is longer than 2 GiB");
    char *text = sfx_alloc((size_t)length + 1, 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *sfx_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = sfx_format_list(format, arguments);
    va_end(arguments);
    return text;
}
