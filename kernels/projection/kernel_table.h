/* The kernels of the projection, which work on cells that store plain moments. */
#pragma once

#include "kernels/primitives/launchers.h"
#include "kernels/projection/arguments.h"

// clang-format off
#define PROJECTION_KERNELS(MAP, REDUCTION) \
    MAP(load_mass_flux, PressureArgs, load_mass_flux_cell) \
    MAP(minus_divergence, PressureArgs, minus_divergence_cell) \
    MAP(project, PressureArgs, project_cell) \
    MAP(viscous, PressureArgs, viscous_cell) \
    MAP(load_acceleration, PressureArgs, load_acceleration_cell) \
    MAP(store_pressure, PressureArgs, store_pressure_cell)
// clang-format on

typedef struct {
    TABLE_MEMBERS(PROJECTION_KERNELS)
} ProjectionKernels;

/* The static table of projection kernels for one back end, in fp32 or fp64. */
const ProjectionKernels *projection_kernels(bool on_gpu, Precision precision);
