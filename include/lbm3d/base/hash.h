#pragma once

#include <stdint.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A 64-bit hash of two numbers: XXH64 of the first, seeded with the second. */
static inline uint64_t hash_pair(uint64_t one, uint64_t other)
{
    return XXH64(&one, sizeof one, other);
}
