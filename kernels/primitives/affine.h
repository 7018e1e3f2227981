/* Linear functions of a field's numbers. */
#pragma once

#include "kernels/primitives/arguments.h"
#include "kernels/primitives/real.h"

/* Scales and shifts the first component of one cell. */
KERNEL_INLINE void affine_cell(const AffineArgs *args, Cell cell)
{
    if (!view_visit(&args->field, &cell))
        return;
    real *number = (real *)args->field.data + view_offset(&args->field, cell);
    *number = REAL(args->factor * *number + args->shift);
}

/* Sets one number of a blend. */
KERNEL_INLINE void blend_number(const BlendArgs *args, Cell place)
{
    const int index = list_index(place);
    if (index >= args->count)
        return;
    const real first = ((const real *)args->first)[index],
               second = ((const real *)args->second)[index];
    ((real *)args->result)[index] = first + REAL(args->share) * (second - first);
}
