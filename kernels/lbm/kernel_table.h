/* The bulk step, and the kernels that set, convert and sum the cells' states. */
#pragma once

#include "kernels/lbm/arguments.h"
#include "kernels/primitives/launchers.h"

// clang-format off
#define STATE_KERNELS(MAP, REDUCTION) \
    MAP(set, SetArgs, set_cell) \
    MAP(solidify, SolidArgs, solidify_cell) \
    MAP(transfer_states, StateTransferArgs, transfer_state_cell) \
    MAP(to_moments, ConvertArgs, to_moments_cell) \
    MAP(from_moments, ConvertArgs, from_moments_cell) \
    MAP(rescale, RescaleArgs, rescale_cell) \
    REDUCTION(fluid_extremes, ExtremesArgs, fluid_extremes_cell) \
    REDUCTION(all_extremes, ExtremesArgs, all_extremes_cell) \
    REDUCTION(totals, FluidView, totals_cell)
// clang-format on

typedef struct {
    TABLE_MEMBERS(STATE_KERNELS)
} StateKernels;

/* A tuned step for tiles of width x height cells. */
typedef struct {
    int width, height;
    int ring;     /* layers of cells round a tile that the step reads whole */
    int resident; /* tiles that one processor works on at a time */
    int max_depth;
    size_t shared_bytes;
    void (*launch)(const StepArgs *args, Stream stream);
    bool loads_pairs; /* of cells along x, which cannot lie across the end of an axis that wraps */
} StepKernel;

/* The tuned steps of one scheme, one for each shape of tile. */
typedef struct {
    const StepKernel *steps;
    int step_count;
    void (*list_step)(const StepArgs *args, Stream stream); /* of a whole patch in sparse storage */
} BulkKernels;
