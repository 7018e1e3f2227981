/* The step in sparse storage on a GPU: a thread for each slot. */
#pragma once

#include "kernels/lbm/list_step.h"

constexpr int LIST_BLOCKS = REAL_BITS == 32 ? 4 : 2;

static __global__ void __launch_bounds__(SLOT_BLOCK, LIST_BLOCKS)
    list_kernel(const IN_PLACE Step step)
{
    const uint32_t slot = blockIdx.x * SLOT_BLOCK + threadIdx.x;
    const ListedCell listed = step.from.list.cells[slot];
    const ListSite site = list_site(&step, slot, listed);
    if (listed != NOT_LISTED)
        list_update(&step, &site, step_target(&step, list_source(&step, slot)), SLOT_BLOCK);
}

/* Queues one step in all the fluid cells on `stream`. */
static void list_step(const StepArgs *args, Stream stream)
{
    list_kernel<<<args->from.list.slots / SLOT_BLOCK, SLOT_BLOCK, 0, (cudaStream_t)stream>>>(
        step_from(args));
}
