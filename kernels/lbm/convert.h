/* Stored states to and from plain numbers: moments for the pressure step, and arrays for files. */
#pragma once

#include "kernels/lbm/state.h"

/* Writes the plain moments of one cell's stored state. */
KERNEL_INLINE void to_moments_cell(const ConvertArgs *args, Cell cell)
{
    if (!view_visit(&args->states, &cell))
        return;
    real moments[MOMENTS];
    cell_moments(&args->quantiser, cell_at(&args->states, cell), args->states.component_stride,
                 moments);
    moments_store((real *)args->moments.data + view_offset(&args->moments, cell),
                  args->moments.component_stride, moments);
}

/* Stores the state that has one cell's plain moments. */
KERNEL_INLINE void from_moments_cell(const ConvertArgs *args, Cell cell)
{
    if (!view_visit(&args->states, &cell))
        return;
    real moments[MOMENTS];
    moments_load((const real *)args->moments.data + view_offset(&args->moments, cell),
                 args->moments.component_stride, moments);
    cell_set_moments(&args->quantiser, cell_at(&args->states, cell), args->states.component_stride,
                     moments);
}

/* Copies one cell's state to or from a file's dense array, which has zeros for a solid cell. */
KERNEL_INLINE void transfer_state_cell(const StateTransferArgs *args, Cell cell)
{
    const TransferArgs *transfer = &args->transfer;
    const int stride = transfer->field.component_stride;
    Word *stored = cell_at(&transfer->field, cell);
    real *dense = (real *)transfer->dense + view_index(&transfer->field, cell) * STATE_NUMBERS;
    real state[STATE_NUMBERS] = {0};
    if (transfer->into_field) {
        for (int k = 0; k < STATE_NUMBERS; k++)
            state[args->stored_number[k]] = dense[k];
        if (view_stores(&transfer->field, cell))
            state_store(&args->quantiser, stored, stride, state);
        return;
    }
    if (!cell_is_solid(stored))
        state_load(&args->quantiser, stored, stride, state);
    for (int k = 0; k < STATE_NUMBERS; k++)
        dense[k] = state[args->stored_number[k]];
}
