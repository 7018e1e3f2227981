/* A cell's state after collision, in the scheme and the storage that the including source is
 * compiled for. A scheme defines:
 *
 *   STATE_NUMBERS                         how many numbers a state has
 *   STATE_FLUID_NUMBERS                   how many, from the first, hold density and velocity
 *   STATE_DISCARDS                        whether a step discards the higher moments
 *   state_populations(state, f)           the populations sent along each link
 *   state_moments(state, moments)         the ten moments, as moments.h defines them
 *   state_from_moments(moments, state)    the state with these moments and no higher ones
 *   state_amend(state, moments)           sets the ten moments, and keeps the higher ones
 *   state_mirror(state, axis)             the mirror image in a plane across the axis
 *   state_collide(collision, f, state)    the next state, from the populations that arrive
 *
 * A storage defines:
 *
 *   STATE_WORDS, FLUID_WORDS              the components of a field that hold those numbers
 *   state_unpack(quantiser, words, state)
 *   state_pack(quantiser, seed, state, words)
 *   state_overflows(quantiser, state)     whether packing would lose the state
 *   state_is_faulty(quantiser, moments)   whether a step that reaches them must stop the run
 *   cell_is_solid(cell)
 *
 * A solid cell has a density of NaN, which every collision hands on. So the cell stays solid with
 * no test in the step. */
#pragma once

#include "kernels/primitives/fault.h"
#include "kernels/primitives/vector.h"

#ifdef STORE_POPULATIONS
#include "kernels/lbm/population_state.h"
#else
#include "kernels/lbm/moment_state.h"
#endif

#ifdef STORE_Q16
#include "kernels/lbm/q16_storage.h"
#else
#include "kernels/lbm/float_storage.h"
#endif

/* The address of a cell's first stored word. */
KERNEL_INLINE Word *cell_at(const FieldView *field, Cell cell)
{
    return (Word *)field->data + view_offset(field, cell);
}

/* Copies `count` words between two strided arrays. */
KERNEL_INLINE void words_copy(const Word *from, int from_stride, Word *to, int to_stride, int count)
{
    UNROLL
    for (int k = 0; k < count; k++)
        to[k * to_stride] = from[k * from_stride];
}

/* Loads a stored cell's state. Once inlined, it reads only the numbers that the caller uses. */
KERNEL_INLINE void state_load(const Quantiser *quantiser, const Word *cell, int component_stride,
                              real state[STATE_NUMBERS])
{
    Word words[STATE_WORDS];
    words_copy(cell, component_stride, words, 1, STATE_WORDS);
    state_unpack(quantiser, words, state);
}

/* Stores a state with the dither of `seed`. The caller, a step, checks for overflow itself. */
KERNEL_INLINE void state_store_dithered(const Quantiser *quantiser, uint32_t seed, Word *cell,
                                        int component_stride, const real state[STATE_NUMBERS])
{
    Word words[STATE_WORDS];
    state_pack(quantiser, seed, state, words);
    words_copy(words, 1, cell, component_stride, STATE_WORDS);
}

/* Stores a state, and reports an overflow of q16. It rounds to the nearest, so a state that was
 * loaded is stored as it was. */
KERNEL_INLINE void state_store(const Quantiser *quantiser, Word *cell, int component_stride,
                               const real state[STATE_NUMBERS])
{
    state_store_dithered(quantiser, NO_DITHER, cell, component_stride, state);
    if (state_overflows(quantiser, state))
        fault_report(quantiser->overflow, 0);
}

/* Stores the words of a state that a change of its stress alters. The stress must not overflow. */
KERNEL_INLINE void state_store_stress(const Quantiser *quantiser, Word *cell, int component_stride,
                                      const real state[STATE_NUMBERS])
{
    const int first = STATE_FLUID_NUMBERS < STATE_NUMBERS ? FLUID_WORDS : 0;
    Word words[STATE_WORDS];
    state_pack(quantiser, NO_DITHER, state, words);
    words_copy(words + first, 1, cell + (ptrdiff_t)first * component_stride, component_stride,
               STATE_WORDS - first);
}

/* Loads the ten moments of a stored cell. */
KERNEL_INLINE void cell_moments(const Quantiser *quantiser, const Word *cell, int component_stride,
                                real moments[MOMENTS])
{
    real state[STATE_NUMBERS];
    state_load(quantiser, cell, component_stride, state);
    state_moments(state, moments);
}

/* Stores the state that has these moments and no higher ones, and reports an overflow of q16. */
KERNEL_INLINE void cell_set_moments(const Quantiser *quantiser, Word *cell, int component_stride,
                                    const real moments[MOMENTS])
{
    real state[STATE_NUMBERS];
    state_from_moments(moments, state);
    state_store(quantiser, cell, component_stride, state);
}

/* The stored velocity along an axis. */
KERNEL_INLINE real moments_velocity(const real moments[MOMENTS], int axis)
{
    return axis_component(moments + M_X, axis);
}
