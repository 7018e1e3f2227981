/* Defines the function named by KERNEL_TABLE. A back end includes this last, having defined
 * DEFINE_MAP, DEFINE_REDUCTION and the array `marches`. */
#pragma once

#include "kernels/lbm/gather_step.h"
#include "kernels/lbm/macroscopic.h"

DEFINE_MAP(gather_step, StepArgs, gather_step_cell)
DEFINE_MAP(set, SetArgs, set_cell)
DEFINE_MAP(sample, SampleArgs, sample_cell)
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
        .totals = totals,
        .change = change,
    };
    return &table;
}
