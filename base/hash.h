/* A checksum that survives repartitioning: the wrapping sum, over all 32-bit words, of a hash of
 * the word and its global index. Any part can be hashed anywhere, and the parts add up. */
#ifndef SFX_BASE_HASH_H
#define SFX_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* `first` is the global index of the first word. */
uint64_t sfx_hash_words(uint64_t key, uint64_t first, const void *words, size_t count);
uint64_t sfx_hash_text(const char *text);

#endif
