/* What host code passes for the q16 storage; see q16_storage.h. Other storage ignores it. */
#pragma once

#include "kernels/primitives/view.h"

enum { RANGE_DENSITY, RANGE_VELOCITY, RANGE_STRESS, RANGES };
enum { Q16_QUANTA = 32768 }; /* in a range, each side of zero */

typedef struct {
    float quantum[RANGES], per_quantum[RANGES];
    float limit[RANGES]; /* the largest magnitude that may be stored */
    uint64_t *overflow;  /* set to zero if anything but a collision exceeds a limit */
} Quantiser;

/* The quantiser for these ranges, in lattice units. Each is a power of two, so that scaling is
 * exact, or all are zero without q16. `overflow` is device memory that the caller keeps. */
static inline Quantiser quantiser_for(const double range[RANGES], uint64_t *overflow)
{
    Quantiser quantiser = {{0}, {0}, {0}, NULL};
    quantiser.overflow = overflow;
    for (int kind = 0; kind < RANGES && range[kind] > 0; kind++) {
        quantiser.quantum[kind] = (float)(range[kind] / Q16_QUANTA);
        quantiser.per_quantum[kind] = 1 / quantiser.quantum[kind];
        /* Two quanta less than the range leave room for the dither. */
        quantiser.limit[kind] = (Q16_QUANTA - 2) * quantiser.quantum[kind];
    }
    return quantiser;
}

enum { NO_DITHER = 0 };

/* The seed of a cell's dither, from the seed of the cell (0, 0, 0). The formula is linear, so a
 * seed can be counted from any corner and still depend only on the cell's place in the whole
 * box. */
KERNEL_INLINE uint32_t dither_seed(uint32_t corner_seed, Cell cell)
{
    return corner_seed + (uint32_t)cell.at[0] * 0xd1b54a33U + (uint32_t)cell.at[1] * 0xabc98389U +
           (uint32_t)cell.at[2] * 0x8cb92ba7U;
}
