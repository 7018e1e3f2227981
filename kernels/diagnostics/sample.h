/* The quantities of a snapshot, in the user's units and along the user's axes. */
#pragma once

#include "kernels/boundary/gradient.h"
#include "kernels/diagnostics/average.h"

/* A component of the vorticity, the viscosity, or Q = -(du_a/dx_b)(du_b/dx_a) / 2, in the user's
 * units. Q is positive where rotation exceeds strain. */
KERNEL_INLINE double sample_of_gradient(const SampleArgs *args, Cell cell, int component)
{
    const Site site = site_find(&args->boundary, cell);
    const int *stored = args->state.fluid.storage_axis;
    const double rate = args->scale.rate;
    double gradient[3][3], q = 0, shear_squared = 0;
    site_gradient(&site, gradient);
    if (args->quantity == QUANTITY_VORTICITY) {
        const int a = stored[(component + 1) % 3], b = stored[(component + 2) % 3];
        return rate * (gradient[b][a] - gradient[a][b]);
    }
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++) {
            q -= gradient[a][b] * gradient[b][a] / 2;
            shear_squared += gradient[a][b] * (gradient[a][b] + gradient[b][a]);
        }
    if (args->quantity == QUANTITY_VISCOSITY)
        return args->scale.velocity * args->scale.velocity / rate *
               physics_viscosity(&args->boundary.step.physics, REAL(shear_squared));
    return rate * rate * q;
}

/* One component of args->quantity in a fluid cell, in the user's units. */
KERNEL_INLINE double sample_value(const SampleArgs *args, Cell cell, int component)
{
    const AverageArgs *state = &args->state;
    const SampleScale *scale = &args->scale;
    switch (args->quantity) {
    case QUANTITY_VELOCITY:
        return scale->velocity * fluid_read(&state->fluid, cell).velocity[component];
    case QUANTITY_PRESSURE:
        return scale->pressure_offset +
               scale->pressure * fluid_read(&state->fluid, cell).density_excess;
    case QUANTITY_MEAN_VELOCITY:
        return scale->velocity * *average_at(state, cell, MEAN_VELOCITY + component);
    case QUANTITY_MEAN_PRESSURE:
        return scale->pressure_offset +
               scale->pressure * (*average_at(state, cell, MEAN_DENSITY) - state->density_rise);
    case QUANTITY_REYNOLDS_STRESS:
        return scale->velocity * scale->velocity / state->samples *
               *average_at(state, cell, MEAN_PRODUCTS + component);
    default:
        return sample_of_gradient(args, cell, component);
    }
}

/* Writes args->quantity for one sampled cell to args->values; zeros if the cell is solid. */
KERNEL_INLINE void sample_cell(const SampleArgs *args, Cell place)
{
    const int64_t cell_index =
        ((int64_t)place.at[2] * args->cells[1] + place.at[1]) * args->cells[0] + place.at[0];
    Cell cell;
    for (int axis = 0; axis < 3; axis++)
        cell.at[args->state.fluid.storage_axis[axis]] =
            args->first[axis] + place.at[axis] * args->stride[axis];
    const bool solid = cell_is_solid(fluid_cell(&args->state.fluid, cell));
    if (args->quantity == QUANTITY_SOLID) {
        ((uint8_t *)args->values)[cell_index] = solid;
        return;
    }
    const int components = quantity_components(args->quantity);
    for (int k = 0; k < components; k++)
        ((real *)args->values)[components * cell_index + k] =
            solid ? 0 : REAL(sample_value(args, cell, k));
}
