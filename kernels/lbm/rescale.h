/* Stored states in other units: for a shorter time step, or for other ranges of q16. */
#pragma once

#include "kernels/lbm/state.h"

/* Scales and shifts the moments of one fluid cell. Populations lose their higher moments. */
KERNEL_INLINE void rescale_cell(const RescaleArgs *args, Cell cell)
{
    if (!view_visit(&args->field, &cell))
        return;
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
