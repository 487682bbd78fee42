#include "meshes/tuple_table.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"

struct sfx_tuple_slot {
    struct sfx_tuple key;
    int successor; /* of the index, so that a zeroed slot is empty */
};

struct sfx_tuple_table sfx_tuple_table_make(size_t capacity)
{
    size_t size = capacity + capacity / 2 + 1;
    return (struct sfx_tuple_table){sfx_alloc(size, sizeof(struct sfx_tuple_slot)), size};
}

void sfx_tuple_table_release(struct sfx_tuple_table *table)
{
    free(table->slots);
    *table = (struct sfx_tuple_table){0};
}

static struct sfx_tuple_slot *probe(const struct sfx_tuple_table *table, struct sfx_tuple key)
{
    uint64_t halves[2];
    memcpy(halves, &key, sizeof halves);
    size_t at = sfx_key(halves[0], halves[1]) % table->size;
    while (table->slots[at].successor && memcmp(&table->slots[at].key, &key, sizeof key) != 0)
        at = at + 1 < table->size ? at + 1 : 0;
    return &table->slots[at];
}

int sfx_tuple_table_add(struct sfx_tuple_table *table, struct sfx_tuple key, int index)
{
    struct sfx_tuple_slot *slot = probe(table, key);
    if (slot->successor)
        return slot->successor - 1;
    *slot = (struct sfx_tuple_slot){key, index + 1};
    return -1;
}

int sfx_tuple_table_find(const struct sfx_tuple_table *table, struct sfx_tuple key)
{
    return probe(table, key)->successor - 1;
}
