/* A priority queue of numbers, the least first. One that is all zeros is empty. */
#ifndef SFX_BASE_HEAP_H
#define SFX_BASE_HEAP_H

#include <stdint.h>

#include "base/memory.h"

struct sfx_heap {
    uint64_t *items;
    size_t count, capacity;
};

static inline void sfx_heap_push(struct sfx_heap *heap, uint64_t item)
{
    size_t place = heap->count;
    SFX_APPEND(heap->items, heap->count, heap->capacity) = item;
    for (; place > 0 && heap->items[(place - 1) / 2] > item; place = (place - 1) / 2)
        heap->items[place] = heap->items[(place - 1) / 2];
    heap->items[place] = item;
}

static inline uint64_t sfx_heap_pop(struct sfx_heap *heap)
{
    uint64_t *items = heap->items, least = items[0], last = items[--heap->count];
    size_t place = 0;
    for (size_t child = 1; child < heap->count; place = child, child = 2 * child + 1) {
        child += child + 1 < heap->count && items[child + 1] < items[child];
        if (last <= items[child])
            break;
        items[place] = items[child];
    }
    items[place] = last;
    return least;
}

#endif
