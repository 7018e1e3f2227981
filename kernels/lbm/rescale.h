/* Stored states in other units: for a shorter time step, or for other ranges of q16. */
#pragma once

#include "kernels/lbm/macroscopic.h"

/* Scales and shifts the moments of one fluid cell. Populations lose their higher moments. */
KERNEL_INLINE void rescale_cell(const RescaleArgs *args, Cell cell)
{
    Word *stored = cell_at(&args->field, cell);
    if (cell_is_solid(stored))
        return;
    real moments[MOMENTS];
    cell_moments(&args->before, stored, args->field.component_stride, moments);
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        moments[k] = REAL(args->factor[k] * moments[k] + args->shift[k]);
    cell_set_moments(&args->after, stored, args->field.component_stride, moments);
}

/* Raises the maxima LARGEST_* of a tally to the stored components of one fluid cell. */
KERNEL_INLINE void largest_moments_cell(const FluidView *fluid, Cell cell, Tally *tally)
{
    const Word *stored = fluid_cell(fluid, cell);
    if (cell_is_solid(stored))
        return;
    real moments[MOMENTS], velocity = 0, stress = 0;
    cell_moments(&fluid->quantiser, stored, fluid->field.component_stride, moments);
    UNROLL
    for (int k = M_X; k < M_XX; k++)
        velocity = real_larger(velocity, REAL_ABS(moments[k]));
    UNROLL
    for (int k = M_XX; k < MOMENTS; k++)
        stress = real_larger(stress, REAL_ABS(moments[k]));
    tally_raise(&tally->max[LARGEST_VELOCITY], velocity);
    tally_raise(&tally->max[LARGEST_STRESS], stress);
}
