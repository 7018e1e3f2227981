/* Changes the units of a field's numbers, in place. */
#pragma once

#include "kernels/primitives/arguments.h"
#include "kernels/primitives/real.h"

/* Scales and shifts the first component of one cell. */
KERNEL_INLINE void affine_cell(const AffineArgs *args, Cell cell)
{
    real *number = (real *)args->field.data + view_offset(&args->field, cell);
    *number = REAL(args->factor * *number + args->shift);
}
