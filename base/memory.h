/* Checked allocation: these never return NULL; running out of memory is fatal. Use free(). */
#ifndef SFX_BASE_MEMORY_H
#define SFX_BASE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#include "base/portable.h"

void sfx_out_of_memory(double bytes) __attribute__((noreturn));

/* `count` zeroed items of `size` bytes. */
void *sfx_alloc(size_t count, size_t size) __attribute__((returns_nonnull));

/* Like realloc, for `count` items of `size` bytes. */
void *sfx_resize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Makes room for one more item in a list that holds `count`. */
static inline void *sfx_grow(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = 2 * count + 16;
    return sfx_resize(items, *capacity, size);
}

/* A new last item, to be assigned to. The value must not mention the list. */
#define SFX_APPEND(items, count, capacity)                                                         \
    (*((items) = sfx_grow(items, count, &(capacity), sizeof *(items)), &(items)[(count)++]))

/* A new string, as printf would print it. */
char *sfx_format(const char *format, ...) SFX_PRINTF(1, 2) __attribute__((returns_nonnull));
char *sfx_format_list(const char *format, va_list arguments) __attribute__((returns_nonnull));

#endif
