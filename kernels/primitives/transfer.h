/* Copies a field's cells to or from the order that files have. Files hold zero for NaN. */
#pragma once

#include "kernels/primitives/arguments.h"
#include "kernels/primitives/real.h"

/* Copies one cell's components to or from the dense array of a file, which holds zero for NaN. */
KERNEL_INLINE void transfer_cell(const TransferArgs *args, Cell cell)
{
    real *stored = (real *)args->field.data + view_offset(&args->field, cell);
    real *dense = (real *)args->dense + view_index(&args->field, cell) * args->components;
    if (args->into_field && !view_stores(&args->field, cell))
        return;
    for (int k = 0; k < args->components; k++) {
        real *number = stored + (ptrdiff_t)k * args->field.component_stride;
        if (args->into_field)
            *number = dense[k];
        else
            dense[k] = isnan(*number) ? 0 : *number;
    }
}
