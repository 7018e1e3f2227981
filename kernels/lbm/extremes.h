/* The largest moments in the fluid. These reductions take no sums, so they cost less than the one
 * in macroscopic.h, and give the same bits on any split. */
#pragma once

#include "kernels/lbm/state.h"

/* Raises the maxima LARGEST_* of a tally to those of one fluid cell; the stress's only if asked. */
KERNEL_INLINE void raise_extremes(const ExtremesArgs *args, Cell cell, bool with_stress,
                                  Tally *tally)
{
    if (!view_visit(&args->field, &cell))
        return;
    const Word *stored = cell_at(&args->field, cell);
    if (cell_is_solid(stored))
        return;
    real moments[MOMENTS], speed_squared = 0, stress = 0;
    cell_moments(&args->quantiser, stored, args->field.component_stride, moments);
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const real u = moments[M_X + axis] - args->half_acceleration[axis];
        speed_squared += u * u;
    }
    UNROLL
    for (int k = M_XX; k < MOMENTS; k++)
        stress = real_larger(stress, REAL_ABS(moments[k]));
    tally_raise(&tally->max[LARGEST_DENSITY_EXCESS], REAL_ABS(moments[M_RHO]));
    tally_raise(&tally->max[LARGEST_SPEED_SQUARED], speed_squared);
    if (with_stress)
        tally_raise(&tally->max[LARGEST_STRESS], stress);
}

/* Takes one cell's density and speed into a tally, and reads no more of the cell than it must. */
KERNEL_INLINE void fluid_extremes_cell(const ExtremesArgs *args, Cell cell, Tally *tally)
{
    raise_extremes(args, cell, false, tally);
}

/* Takes one cell's density, speed and stress into a tally. */
KERNEL_INLINE void all_extremes_cell(const ExtremesArgs *args, Cell cell, Tally *tally)
{
    raise_extremes(args, cell, true, tally);
}
