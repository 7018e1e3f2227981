/* Gauss-Seidel sweeps, one colour at a time. */
#pragma once

#include "kernels/poisson/operator.h"

/* Over-relaxation by this factor saves one iteration in eight. */
#define OVER_RELAXATION 1.18F

/* The colour of a cell or tile. It follows the place in the whole box, so that the cuts between
 * ranks change nothing. */
KERNEL_INLINE int colour_of(const Colouring *colouring, Cell cell)
{
    int sum = 0;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int layer = colouring->first[axis] + cell.at[axis];
        sum += layer == colouring->seam[axis] ? 2 : layer & 1;
    }
    return colouring->count == 2 ? sum & 1 : sum % 3;
}

/* Turns the place of a pair into that of its member with the launch's colour. Returns false if the
 * pair has no such member. */
KERNEL_INLINE bool pick_from_pair(const SmoothArgs *args, Cell *place)
{
    place->at[0] *= 2;
    place->at[0] += colour_of(&args->colouring, *place) != args->colour;
    return place->at[0] < args->colouring.cells[0] &&
           colour_of(&args->colouring, *place) == args->colour;
}

/* Takes one over-relaxed Gauss-Seidel step in the cell of a pair that has the launch's colour. In
 * sparse storage the launch is over single cells. */
KERNEL_INLINE void sweep_pair(const SmoothArgs *args, Cell cell)
{
    const FieldView *field = &args->level.correction;
    if (view_is_sparse(field)
            ? !view_visit(field, &cell) || colour_of(&args->colouring, cell) != args->colour
            : !pick_from_pair(args, &cell))
        return;
    const Row row = level_row(&args->level, cell);
    float *own = float_at(&args->level.correction, cell);
    *own = row.diagonal > 0 ? *own + OVER_RELAXATION * row.residual / row.diagonal : 0;
}

/* Sets a level's correction to zero in one cell. */
KERNEL_INLINE void clear_correction_cell(const LevelView *level, Cell cell)
{
    if (!view_visit(&level->correction, &cell))
        return;
    *float_at(&level->correction, cell) = 0;
}
