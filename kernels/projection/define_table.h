/* Defines the function named by KERNEL_TABLE. A back end includes this after its launch
 * mechanism. */
#pragma once

#include "kernels/projection/kernel_table.h"
#include "kernels/projection/momentum.h"

TABLE_LAUNCHERS(PROJECTION_KERNELS)

TABLE_FUNCTION const ProjectionKernels *KERNEL_TABLE(void);

/* The static table of kernels that the including source compiles. */
const ProjectionKernels *KERNEL_TABLE(void)
{
    static const ProjectionKernels table = {TABLE_ENTRIES(PROJECTION_KERNELS)};
    return &table;
}
