/* Density and velocity: setting them, reading them out and summing them up. */
#pragma once

#include "kernels/lbm/moments.h"

KERNEL_INLINE real *fluid_cell(const FluidView *fluid, Cell cell)
{
    return (real *)fluid->field.data + view_offset(&fluid->field, cell);
}

/* Rounded to `real` before it is returned, so that fluid set at rest reads back as exactly zero. */
KERNEL_INLINE double fluid_velocity(const FluidView *fluid, Cell cell, int axis)
{
    const ptrdiff_t component = M_X + fluid->storage_axis[axis];
    return fluid_cell(fluid, cell)[component * fluid->field.component_stride] -
           REAL(fluid->half_acceleration[axis]);
}

KERNEL_INLINE void set_cell(const SetArgs *args, Cell cell)
{
    const FluidView *fluid = &args->fluid;
    const FluidCell *value = &args->values[view_rank(&fluid->field, cell)];
    real state[MOMENTS] = {0};
    state[M_RHO] = REAL(value->density_excess);
    for (int axis = 0; axis < 3; axis++)
        state[M_X + fluid->storage_axis[axis]] =
            REAL(value->velocity[axis] + fluid->half_acceleration[axis]);
    state_store(fluid_cell(fluid, cell), fluid->field.component_stride, state);
}

KERNEL_INLINE void sample_cell(const SampleArgs *args, Cell cell)
{
    const SampleScale *scale = &args->scale;
    const int64_t rank = view_rank(&args->fluid.field, cell);
    for (int axis = 0; axis < 3; axis++)
        ((real *)args->velocity)[3 * rank + axis] =
            REAL(scale->velocity * fluid_velocity(&args->fluid, cell, axis));
    ((real *)args->pressure)[rank] =
        REAL(scale->pressure_offset + scale->pressure * fluid_cell(&args->fluid, cell)[M_RHO]);
}

KERNEL_INLINE void totals_cell(const FluidView *fluid, Cell cell, Tally *tally)
{
    const double density_excess = fluid_cell(fluid, cell)[M_RHO];
    double speed_squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double u = fluid_velocity(fluid, cell, axis);
        speed_squared += u * u;
    }
    tally->sum[TOTAL_SPEED_SQUARED] += speed_squared;
    tally->sum[TOTAL_DENSITY_EXCESS] += density_excess;
    tally_raise(&tally->max[TOTAL_SPEED_SQUARED], speed_squared);
    tally_raise(&tally->max[TOTAL_DENSITY_EXCESS], fabs(density_excess));
}

/* Compares the velocity with the remembered one, and then remembers it instead. */
KERNEL_INLINE void change_cell(const ChangeArgs *args, Cell cell, Tally *tally)
{
    real *memory = (real *)args->remembered.data + view_offset(&args->remembered, cell);
    for (int axis = 0; axis < 3; axis++) {
        real *before = memory + axis * args->remembered.component_stride;
        const double u = fluid_velocity(&args->fluid, cell, axis);
        tally->sum[CHANGE_DIFFERENCE] += (u - *before) * (u - *before);
        tally->sum[CHANGE_NORM] += u * u;
        *before = REAL(u);
    }
}
