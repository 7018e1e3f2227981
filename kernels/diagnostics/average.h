/* The running means of the density and the velocity, and the Reynolds stresses. */
#pragma once

#include "kernels/diagnostics/arguments.h"
#include "kernels/lbm/macroscopic.h"

/* The address of one of a cell's MEAN_COMPONENTS doubles. */
KERNEL_INLINE double *average_at(const AverageArgs *args, Cell cell, int component)
{
    return (double *)args->means.data + view_offset(&args->means, cell) +
           (ptrdiff_t)component * args->means.component_stride;
}

/* Adds a fluid cell's present state to its means, by Welford's update, which never subtracts two
 * large sums. A first sample replaces what was there. */
KERNEL_INLINE void average_cell(const AverageArgs *args, Cell cell)
{
    if (!fluid_visit(&args->fluid, &cell))
        return;
    const FluidCell value = fluid_read(&args->fluid, cell);
    const double share = 1 / args->samples;
    double mean[MEAN_COMPONENTS], departure[3];
    UNROLL
    for (int k = 0; k < MEAN_COMPONENTS; k++)
        mean[k] = args->samples == 1 ? 0 : *average_at(args, cell, k);
    mean[MEAN_DENSITY] += share * (value.density_excess + args->density_rise - mean[MEAN_DENSITY]);
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        departure[axis] = value.velocity[axis] - mean[MEAN_VELOCITY + axis];
        mean[MEAN_VELOCITY + axis] += share * departure[axis];
    }
    UNROLL
    for (int a = 0, k = MEAN_PRODUCTS; a < 3; a++)
        for (int b = a; b < 3; b++)
            mean[k++] += (1 - share) * departure[a] * departure[b];
    UNROLL
    for (int k = 0; k < MEAN_COMPONENTS; k++)
        *average_at(args, cell, k) = mean[k];
}
