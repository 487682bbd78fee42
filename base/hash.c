#include "base/hash.h"

#include <string.h>

#include "base/random.h"

uint64_t sfx_hash_words(uint64_t key, uint64_t first, const void *words, size_t count)
{
    const uint64_t stride = 0x9e3779b97f4a7c15U;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        sum += sfx_mix64((key + (first + i) * stride) ^ word);
    }
    return sum;
}

uint64_t sfx_hash_text(const char *text)
{
    uint64_t hash = 0;
    for (; *text; text++)
        hash = sfx_key(hash, (unsigned char)*text);
    return hash;
}
