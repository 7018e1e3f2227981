/* What host code passes for the q16 storage; see q16_storage.h. The others take no notice of it. */
#pragma once

#include "kernels/primitives/view.h"

enum { RANGE_DENSITY, RANGE_VELOCITY, RANGE_STRESS, RANGES };
enum { Q16_QUANTA = 32768 }; /* in a range, each side of zero */

typedef struct {
    float quantum[RANGES], per_quantum[RANGES];
    float limit[RANGES]; /* of a magnitude */
    uint64_t *overflow;  /* lowered to zero by one beyond that, outside a collision */
} Quantiser;

/* Each range is a power of two, so that scaling is exact. */
static inline Quantiser quantiser_for(const double range[RANGES], uint64_t *overflow)
{
    Quantiser quantiser = {{0}, {0}, {0}, NULL};
    quantiser.overflow = overflow;
    for (int kind = 0; kind < RANGES && range[kind] > 0; kind++) {
        quantiser.quantum[kind] = (float)(range[kind] / Q16_QUANTA);
        quantiser.per_quantum[kind] = 1 / quantiser.quantum[kind];
        quantiser.limit[kind] =
            (Q16_QUANTA - 2) * quantiser.quantum[kind]; /* which leaves room for the dither */
    }
    return quantiser;
}

enum { NO_DITHER = 0 };

/* A cell's seed, from that of the cell (0, 0, 0). It is linear, so it can count from any corner and
 * still depend on the place in the whole box alone. */
KERNEL_INLINE uint32_t dither_seed(uint32_t corner_seed, Cell cell)
{
    return corner_seed + (uint32_t)cell.at[0] * 0xd1b54a33U + (uint32_t)cell.at[1] * 0xabc98389U +
           (uint32_t)cell.at[2] * 0x8cb92ba7U;
}
