/* The kernels of the boundary rules, and of the forces on boundaries. */
#pragma once

#include "kernels/boundary/arguments.h"
#include "kernels/primitives/launchers.h"

// clang-format off
#define GATHER_KERNELS(MAP, REDUCTION) \
    MAP(gather_step, BoundaryArgs, gather_step_cell) \
    MAP(gather_walls, BoundaryArgs, gather_wall_cell) \
    MAP(model_walls, BoundaryArgs, gather_modelled_cell)

#define BOUNDARY_KERNELS(MAP, REDUCTION) \
    MAP(fill_ghosts, BoundaryArgs, fill_ghost_cell) \
    MAP(mix, BoundaryArgs, mix_cell) \
    MAP(prepare_openings, BoundaryArgs, prepare_opening_cell) \
    MAP(solve_openings, NetworkArgs, solve_network) \
    MAP(tractions, TractionArgs, average_traction) \
    MAP(loads, LoadArgs, contact_load) \
    MAP(sweep, SweepArgs, sweep_cell) \
    REDUCTION(sweep_loads, SweepArgs, sweep_load_cell) \
    REDUCTION(staircase_loads, LoadArgs, staircase_load) \
    REDUCTION(face_totals, BoundaryArgs, face_totals_cell) \
    REDUCTION(exact_flow, BoundaryArgs, exact_flow_cell)
// clang-format on

typedef struct {
    TABLE_MEMBERS(GATHER_KERNELS)
    TABLE_MEMBERS(BOUNDARY_KERNELS)
} BoundaryKernels;
