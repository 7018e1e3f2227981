/* Defines the function named by KERNEL_TABLE. A back end includes this last, having defined
 * DEFINE_MAP, DEFINE_REDUCTION and the array `marches`. */
#pragma once

#include "kernels/lbm/gather_step.h"
#include "kernels/lbm/macroscopic.h"
#include "kernels/primitives/gather_scatter.h"
#include "kernels/primitives/transfer.h"

DEFINE_MAP(gather_step, StepArgs, gather_step_cell)
DEFINE_MAP(set, SetArgs, set_cell)
DEFINE_MAP(sample, SampleArgs, sample_cell)
DEFINE_MAP(transfer, TransferArgs, transfer_cell)
DEFINE_MAP(sum_groups, GroupArgs, sum_group)
DEFINE_REDUCTION(totals, FluidView, totals_cell)
DEFINE_REDUCTION(change, ChangeArgs, change_cell)

const KernelTable *KERNEL_TABLE(void)
{
    static const KernelTable table = {
        .marches = marches,
        .march_count = sizeof marches / sizeof *marches,
        .gather_step = gather_step,
        .set = set,
        .sample = sample,
        .transfer = transfer,
        .sum_groups = sum_groups,
        .totals = totals,
        .change = change,
    };
    return &table;
}
