/* The current that a unit field along an axis drives through the open faces. The potential is
 * x - position, with A x = b, and b is what the field alone brings into each cell. */
#pragma once

#include "kernels/poisson/operator.h"
#include "kernels/primitives/tally.h"

/* 1 if a cell's lower (side 0) or upper (side 1) face along the field is open, and otherwise 0. */
KERNEL_INLINE double conduction_is_open(const ConductionArgs *args, Cell cell, int side)
{
    return args->face_masks[view_index(&args->field, cell)] >> (2 * args->axis + side) & 1;
}

/* The source b in a cell: the net current that the unit field alone brings in. */
KERNEL_INLINE double conduction_source(const ConductionArgs *args, Cell cell)
{
    return conduction_is_open(args, cell, 0) - conduction_is_open(args, cell, 1);
}

/* Writes the source b of one cell to args->field. */
KERNEL_INLINE void field_source_cell(const ConductionArgs *args, Cell cell)
{
    if (!view_visit(&args->field, &cell))
        return;
    *double_at(&args->field, cell) = conduction_source(args, cell);
}

/* Adds one cell's share of the total current to a tally. The currents through all faces, each times
 * the length that it flows along, add up to the open faces less b . x. */
KERNEL_INLINE void current_cell(const ConductionArgs *args, Cell cell, Tally *tally)
{
    if (!view_visit(&args->field, &cell))
        return;
    tally->sum[0] += (conduction_is_open(args, cell, 0) + conduction_is_open(args, cell, 1)) / 2 -
                     conduction_source(args, cell) * *double_at(&args->field, cell);
}
