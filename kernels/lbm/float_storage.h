/* The floating-point storage of state.h: a word is one of the state's numbers. */
#pragma once

#include "kernels/lbm/moments.h"

enum { STATE_WORDS = STATE_NUMBERS, FLUID_WORDS = STATE_FLUID_NUMBERS };

/* Whether a stored cell is solid, which a first number of NaN marks. */
KERNEL_INLINE bool cell_is_solid(const Word *cell)
{
    return isnan(cell[0]);
}

/* Copies a cell's words into its state. */
KERNEL_INLINE void state_unpack(const Quantiser *quantiser, const Word words[STATE_WORDS],
                                real state[STATE_NUMBERS])
{
    (void)quantiser;
    UNROLL
    for (int k = 0; k < STATE_NUMBERS; k++)
        state[k] = words[k];
}

/* Copies a state into a cell's words; floating-point storage needs no dither. */
KERNEL_INLINE void state_pack(const Quantiser *quantiser, uint32_t seed,
                              const real state[STATE_NUMBERS], Word words[STATE_WORDS])
{
    (void)seed;
    state_unpack(quantiser, state, words);
}

/* False: floating-point storage holds any state. */
KERNEL_INLINE bool state_overflows(const Quantiser *quantiser, const real state[STATE_NUMBERS])
{
    (void)quantiser;
    (void)state;
    return false;
}

/* Whether a step that reaches these moments must stop the run, because they are unsound. */
KERNEL_INLINE bool state_is_faulty(const Quantiser *quantiser, const real moments[MOMENTS])
{
    (void)quantiser;
    return moments_are_unsound(moments);
}
