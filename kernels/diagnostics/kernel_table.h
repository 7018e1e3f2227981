/* The kernels that measure a lattice without changing it. */
#pragma once

#include "kernels/diagnostics/arguments.h"
#include "kernels/primitives/launchers.h"

// clang-format off
#define DIAGNOSTIC_KERNELS(MAP, REDUCTION) \
    MAP(average, AverageArgs, average_cell) \
    MAP(sample, SampleArgs, sample_cell) \
    REDUCTION(change, ChangeArgs, change_cell)
// clang-format on

typedef struct {
    TABLE_MEMBERS(DIAGNOSTIC_KERNELS)
} DiagnosticKernels;
