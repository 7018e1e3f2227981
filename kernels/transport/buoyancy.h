/* Boussinesq's buoyancy. The cumulant collision takes a force as a shift of the velocity alone, so
 * a shift after the step is the same as one within it. */
#pragma once

#include "kernels/transport/bulk.h"

/* Accelerates the cell `x` along the row from the one that has these addresses. */
KERNEL_INLINE void buoy_stored(const BuoyancyArgs *args, Word *stored, const real *temperature,
                               Cell first, int x)
{
    const real warmth = isnan(temperature[x]) ? 0 : temperature[x];
#ifdef STORE_Q16
    Word words[STATE_WORDS] = {0};
    real state[MOMENTS];
    words_copy(stored + x, args->states.component_stride, words, 1, FLUID_WORDS);
    state_unpack(&args->quantiser, words, state);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        state[M_X + axis] += args->per_degree[axis] * warmth;
    if (cell_is_solid(stored + x))
        return;
    first.at[0] += x;
    state_pack(&args->quantiser, dither_seed(args->seed, first), state, words);
    words_copy(words, 1, stored + x, args->states.component_stride, FLUID_WORDS);
    if (state_overflows(&args->quantiser, state))
        fault_report(args->quantiser.overflow, 0);
#else
    (void)first;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        if (args->per_degree[axis] != 0)
            stored[x + (M_X + axis) * args->states.component_stride] +=
                args->per_degree[axis] * warmth;
#endif
}

/* Accelerates one cell of a launch over part_launch. */
KERNEL_INLINE void buoy_place(const BuoyancyArgs *args, Cell cell)
{
    if (part_visit(&args->states, &args->part, &cell))
        buoy_stored(args, cell_at(&args->states, cell),
                    (const real *)args->temperature.data + view_offset(&args->temperature, cell),
                    cell, 0);
}
