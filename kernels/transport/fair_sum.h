/* Sums that are right on average. A scalar often changes by less than its last digit in a step, and
 * rounding to the nearest would stop it there: convection would not set in, and a steady state
 * would not be reached. So in fp32 a sum rounds up or down at random, by how near each neighbour
 * is. */
#pragma once

#include "kernels/primitives/real.h"
#include "kernels/transport/arguments.h"

/* The seed of a cell's random number, which depends only on its place in the block and on the step.
 */
KERNEL_INLINE uint32_t fair_seed(const FairRounding *rounding, Cell cell)
{
    return dither_seed(
        rounding->corner_seed + (*rounding->first_step + rounding->step) * 0x9e3779b9U, cell);
}

/* One of the two numbers on either side of value + change. A change of zero leaves the value. */
KERNEL_INLINE real fair_sum(real value, real change, uint32_t seed)
{
#if REAL_BITS == 32
    union {
        float number;
        uint32_t bits;
    } other;
    const float sum = value + change, lost = change - (sum - value);
    other.number = sum;
    other.bits += (lost > 0) == (sum > 0) ? 1U : ~0U;
    seed = (seed ^ seed >> 16) * 0x7feb352dU;
    seed = (seed ^ seed >> 15) * 0x846ca68bU;
    const float chance = (float)(int32_t)(seed >> 8) * 0x1p-24F;
    return chance * fabsf(other.number - sum) < fabsf(lost) ? other.number : sum;
#else
    (void)seed;
    return value + change;
#endif
}
