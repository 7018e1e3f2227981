/* The kernels of the source terms, which follow the collision. */
#pragma once

#include "kernels/physics/arguments.h"
#include "kernels/primitives/launchers.h"

// clang-format off
#define SOURCE_KERNELS(MAP, REDUCTION) \
    MAP(sponge, SpongeArgs, sponge_cell)
// clang-format on

typedef struct {
    TABLE_MEMBERS(SOURCE_KERNELS)
} SourceKernels;
