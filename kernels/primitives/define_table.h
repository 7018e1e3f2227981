/* Defines the function named by KERNEL_TABLE. A back end includes this after its launch
 * mechanism. */
#pragma once

#include "kernels/primitives/affine.h"
#include "kernels/primitives/gather_scatter.h"
#include "kernels/primitives/kernel_table.h"
#include "kernels/primitives/transfer.h"

TABLE_LAUNCHERS(ARRAY_KERNELS)

TABLE_FUNCTION const ArrayKernels *KERNEL_TABLE(void);

/* The static table of kernels that the including source compiles. */
const ArrayKernels *KERNEL_TABLE(void)
{
    static const ArrayKernels table = {TABLE_ENTRIES(ARRAY_KERNELS)};
    return &table;
}
