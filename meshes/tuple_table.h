/* A hash table of fixed capacity, from four integers to an index. */
#ifndef SFX_MESHES_TUPLE_TABLE_H
#define SFX_MESHES_TUPLE_TABLE_H

#include <stddef.h>

struct sfx_tuple {
    int items[4];
};

struct sfx_tuple_table {
    struct sfx_tuple_slot *slots;
    size_t size;
};

/* For at most `capacity` keys. */
struct sfx_tuple_table sfx_tuple_table_make(size_t capacity);
void sfx_tuple_table_release(struct sfx_tuple_table *table);

/* Returns the index that the key already has, or else gives it `index` and returns -1. */
int sfx_tuple_table_add(struct sfx_tuple_table *table, struct sfx_tuple key, int index);

/* -1 if absent. */
int sfx_tuple_table_find(const struct sfx_tuple_table *table, struct sfx_tuple key);

#endif
