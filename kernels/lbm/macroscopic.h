/* Density and velocity: reading them, setting them and summing them up. */
#pragma once

#include "kernels/lbm/state.h"

/* The stored words of a cell of the view. */
KERNEL_INLINE Word *fluid_cell(const FluidView *fluid, Cell cell)
{
    return cell_at(&fluid->field, cell);
}

/* Turns a place in a launch over view_launch into its cell, and returns whether that is fluid. */
KERNEL_INLINE bool fluid_visit(const FluidView *fluid, Cell *place)
{
    return view_visit(&fluid->field, place) && !cell_is_solid(fluid_cell(fluid, *place));
}

/* A cell's density excess and velocity, in lattice units and along the user's axes. The half step
 * of acceleration is rounded to `real`, so that a cell set at rest reads back as exactly zero. */
KERNEL_INLINE FluidCell fluid_read(const FluidView *fluid, Cell cell)
{
    real moments[MOMENTS];
    cell_moments(&fluid->quantiser, fluid_cell(fluid, cell), fluid->field.component_stride,
                 moments);
    FluidCell value = {moments[M_RHO], {0}};
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        value.velocity[axis] = moments_velocity(moments, fluid->storage_axis[axis]) -
                               REAL(fluid->half_acceleration[axis]);
    if (!fluid->temperature.data)
        return value;
    const real warmth =
        ((const real *)fluid->temperature.data)[view_offset(&fluid->temperature, cell)];
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        value.velocity[axis] -= isnan(warmth) ? 0 : REAL(fluid->half_buoyancy[axis]) * warmth;
    return value;
}

/* Puts one cell at the equilibrium of its density and velocity in args->values, with any density
 * from args->potential. */
KERNEL_INLINE void set_cell(const SetArgs *args, Cell cell)
{
    const FluidView *fluid = &args->fluid;
    if (!view_visit(&fluid->field, &cell) || !view_stores(&fluid->field, cell))
        return;
    const FluidCell *value = &args->values[args->is_uniform ? 0 : view_index(&fluid->field, cell)];
    const double *potential = (const double *)args->potential.data;
    real moments[MOMENTS] = {0};
    moments[M_RHO] = REAL(potential ? args->density_per_potential *
                                          potential[view_offset(&args->potential, cell)]
                                    : value->density_excess);
    for (int axis = 0; axis < 3; axis++)
        moments[M_X + fluid->storage_axis[axis]] =
            REAL(value->velocity[axis] + fluid->half_acceleration[axis]);
    cell_set_moments(&fluid->quantiser, fluid_cell(fluid, cell), fluid->field.component_stride,
                     moments);
}

/* Makes one cell solid if args->solid marks it. */
KERNEL_INLINE void solidify_cell(const SolidArgs *args, Cell cell)
{
    const real solid[MOMENTS] = {NAN};
    if (!args->solid || args->solid[view_index(&args->field, cell)])
        cell_set_moments(&args->quantiser, cell_at(&args->field, cell),
                         args->field.component_stride, solid);
}

/* Adds one fluid cell to the sums and maxima TOTAL_* of a tally. */
KERNEL_INLINE void totals_cell(const FluidView *fluid, Cell cell, Tally *tally)
{
    if (!fluid_visit(fluid, &cell))
        return;
    const FluidCell value = fluid_read(fluid, cell);
    double speed_squared = 0;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        speed_squared += value.velocity[axis] * value.velocity[axis];
        tally->sum[TOTAL_VELOCITY + axis] += value.velocity[axis];
    }
    tally->sum[TOTAL_SPEED_SQUARED] += speed_squared;
    tally->sum[TOTAL_DENSITY_EXCESS] += value.density_excess;
    tally->sum[TOTAL_CELLS] += 1;
    tally_raise(&tally->max[TOTAL_SPEED_SQUARED], speed_squared);
    tally_raise(&tally->max[TOTAL_DENSITY_EXCESS], fabs(value.density_excess));
}
