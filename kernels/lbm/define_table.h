/* Defines the function named by KERNEL_TABLE. A back end includes this last, having defined
 * DEFINE_MAP, DEFINE_REDUCTION and the array `steps`. */
#pragma once

#include "kernels/lbm/convert.h"
#include "kernels/lbm/gather_step.h"
#include "kernels/lbm/ghosts.h"
#include "kernels/lbm/kernel_table.h"
#include "kernels/lbm/loads.h"
#include "kernels/lbm/sample.h"
#include "kernels/lbm/sponge.h"
#include "kernels/primitives/gather_scatter.h"

DEFINE_MAP(fill_ghosts, BoundaryArgs, fill_ghost_cell)
DEFINE_MAP(gather_step, BoundaryArgs, gather_step_cell)
DEFINE_MAP(gather_walls, BoundaryArgs, gather_wall_cell)
DEFINE_MAP(sponge, SpongeArgs, sponge_cell)
DEFINE_MAP(loads, LoadArgs, contact_load)
DEFINE_MAP(set, SetArgs, set_cell)
DEFINE_MAP(solidify, SolidArgs, solidify_cell)
DEFINE_MAP(average, AverageArgs, average_cell)
DEFINE_MAP(sample, SampleArgs, sample_cell)
DEFINE_MAP(transfer_states, StateTransferArgs, transfer_state_cell)
DEFINE_MAP(sum_groups, GroupArgs, sum_group)
DEFINE_MAP(to_moments, ConvertArgs, to_moments_cell)
DEFINE_MAP(from_moments, ConvertArgs, from_moments_cell)
DEFINE_REDUCTION(totals, FluidView, totals_cell)
DEFINE_REDUCTION(change, ChangeArgs, change_cell)
DEFINE_REDUCTION(face_totals, BoundaryArgs, face_totals_cell)

#if !defined(STORE_POPULATIONS) && !defined(STORE_Q16)
#define STORE_PLAIN_MOMENTS
#include "kernels/primitives/transfer.h"
#include "kernels/projection/momentum.h"

DEFINE_MAP(transfer, TransferArgs, transfer_cell)
DEFINE_MAP(load_mass_flux, PressureArgs, load_mass_flux_cell)
DEFINE_MAP(minus_divergence, PressureArgs, minus_divergence_cell)
DEFINE_MAP(project, PressureArgs, project_cell)
DEFINE_MAP(viscous, PressureArgs, viscous_cell)
DEFINE_MAP(load_acceleration, PressureArgs, load_acceleration_cell)
DEFINE_MAP(store_pressure, PressureArgs, store_pressure_cell)
#endif

const KernelTable *KERNEL_TABLE(void)
{
    static const KernelTable table = {
        .steps = steps,
        .step_count = sizeof steps / sizeof *steps,
        .fill_ghosts = fill_ghosts,
        .gather_step = gather_step,
        .gather_walls = gather_walls,
        .sponge = sponge,
        .loads = loads,
        .set = set,
        .solidify = solidify,
        .average = average,
        .sample = sample,
        .transfer_states = transfer_states,
        .sum_groups = sum_groups,
        .to_moments = to_moments,
        .from_moments = from_moments,
#ifdef STORE_PLAIN_MOMENTS
        .transfer = transfer,
        .load_mass_flux = load_mass_flux,
        .minus_divergence = minus_divergence,
        .project = project,
        .viscous = viscous,
        .load_acceleration = load_acceleration,
        .store_pressure = store_pressure,
#endif
        .totals = totals,
        .change = change,
        .face_totals = face_totals,
    };
    return &table;
}
