/* How much the velocity has changed since the steady stop last checked it. */
#pragma once

#include "kernels/diagnostics/arguments.h"
#include "kernels/lbm/macroscopic.h"

/* Adds a fluid cell's squared change of velocity, and its squared speed, to a tally. The present
 * velocity then replaces the remembered one. */
KERNEL_INLINE void change_cell(const ChangeArgs *args, Cell cell, Tally *tally)
{
    if (!fluid_visit(&args->fluid, &cell))
        return;
    const FluidCell value = fluid_read(&args->fluid, cell);
    real *memory = (real *)args->remembered.data + view_offset(&args->remembered, cell);
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        real *before = memory + axis * args->remembered.component_stride;
        const double u = value.velocity[axis];
        tally->sum[CHANGE_DIFFERENCE] += (u - *before) * (u - *before);
        tally->sum[CHANGE_NORM] += u * u;
        *before = REAL(u);
    }
}
