/* The q16 storage of state.h: each moment is a signed 16-bit count of quanta, two to a word.
 *
 * Most changes in a step are less than a quantum, and rounding to the nearest would lose them. So
 * the density and the velocity are dithered: they round up or down at random, with the right mean.
 * Their noise also dithers the stress, which is not conserved and needs no more. */
#pragma once

#include "kernels/lbm/moments.h"

enum { STATE_WORDS = MOMENTS / 2, FLUID_WORDS = STATE_FLUID_NUMBERS / 2 };
enum { Q16_SOLID = 0x8000 }; /* a solid cell's first word: a density that no fluid is given */

/* The range, RANGE_*, that a moment is quantised in. */
KERNEL_INLINE int q16_range(int moment)
{
    return moment == M_RHO ? RANGE_DENSITY : moment < M_XX ? RANGE_VELOCITY : RANGE_STRESS;
}

/* A float of 1.5 * 2^23 has no bits for a fraction, so its low half counts whole numbers. Rounding
 * by way of such a float is faster than a conversion to an integer. */
#define Q16_CARRIER 0x1.8p23F
enum { Q16_CARRIER_HIGH = 0x4b40 }; /* the high half of Q16_CARRIER's bits */

typedef union {
    uint32_t bits;
    real number;
} Carrier;

/* Returns a word whose low half is the integer nearest to value * scale. */
KERNEL_INLINE uint32_t q16_round(real value, real scale)
{
    Carrier carrier;
    carrier.number = real_mad(value, scale, Q16_CARRIER);
    return carrier.bits;
}

/* Makes a word from half number `half` of `low`, with the low half of `high` above it. */
KERNEL_INLINE uint32_t q16_join(uint32_t low, int half, uint32_t high)
{
#ifdef __CUDA_ARCH__
    return __byte_perm(low, high, half ? 0x5432 : 0x5410); /* the compiler does not find this */
#else
    return (low >> 16 * half & 0xffff) | high << 16;
#endif
}

/* The count in one half of a word, times the quantum. Flipping the count's sign bit adds
 * Q16_QUANTA. */
KERNEL_INLINE real q16_value(Word word, int half, real quantum)
{
    const Carrier carrier = {q16_join(word ^ 0x80008000U, half, Q16_CARRIER_HIGH)};
    return real_mad(carrier.number, quantum, -(Q16_CARRIER + REAL(Q16_QUANTA)) * quantum);
}

/* Turns neighbouring seeds into unrelated bits, and zero into zero. */
KERNEL_INLINE uint32_t q16_scramble(uint32_t seed)
{
    seed = (seed ^ seed >> 16) * 0x7feb352dU;
    return seed ^ seed >> 15;
}

/* The next of a cell's random numbers, uniform from -2^31 to 2^31. */
KERNEL_INLINE real q16_noise(uint32_t *bits)
{
    *bits *= 0x2c9277b5U;
    return (real)(int32_t)*bits;
}

/* Whether a stored cell is solid, which a first word of Q16_SOLID marks. */
KERNEL_INLINE bool cell_is_solid(const Word *cell)
{
    return cell[0] == Q16_SOLID;
}

/* Turns a cell's words into its moments, with a density of NaN if the cell is solid. */
KERNEL_INLINE void state_unpack(const Quantiser *quantiser, const Word words[STATE_WORDS],
                                real state[MOMENTS])
{
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        state[k] = q16_value(words[k / 2], k % 2, quantiser->quantum[q16_range(k)]);
    state[M_RHO] = cell_is_solid(words) ? NAN : state[M_RHO];
}

/* Quantises moments into a cell's words, dithered by `seed`; NO_DITHER rounds to the nearest. */
KERNEL_INLINE void state_pack(const Quantiser *quantiser, uint32_t seed, const real state[MOMENTS],
                              Word words[STATE_WORDS])
{
    uint32_t bits = q16_scramble(seed), counts[MOMENTS];
    UNROLL
    for (int k = 0; k < MOMENTS; k++) {
        const real scale = quantiser->per_quantum[q16_range(k)];
        counts[k] = k < FLUID_MOMENTS
                        ? q16_round(real_mad(state[k], scale * 0x1p32F, q16_noise(&bits)), 0x1p-32F)
                        : q16_round(state[k], scale);
    }
    UNROLL
    for (int k = 0; k < MOMENTS; k += 2)
        words[k / 2] = q16_join(counts[k], 0, counts[k + 1]);
    words[0] = isnan(state[M_RHO]) ? (Word)Q16_SOLID : words[0];
}

/* Whether any moment lies beyond its range, so that packing would lose it. */
KERNEL_INLINE bool state_overflows(const Quantiser *quantiser, const real state[MOMENTS])
{
    real largest[RANGES];
    UNROLL
    for (int k = 0; k < MOMENTS; k++) {
        const int range = q16_range(k);
        const bool first = k == 0 || range != q16_range(k - 1);
        largest[range] =
            first ? REAL_ABS(state[k]) : real_larger(largest[range], REAL_ABS(state[k]));
    }
    int beyond = 0;
    UNROLL
    for (int range = 0; range < RANGES; range++)
        beyond |= largest[range] > quantiser->limit[range];
    return beyond;
}

/* Whether a step that reaches these moments must stop the run. The ranges hold only sound states,
 * so the test for overflow is enough. */
KERNEL_INLINE bool state_is_faulty(const Quantiser *quantiser, const real moments[MOMENTS])
{
    return state_overflows(quantiser, moments);
}
