/* The vector operations of conjugate gradients, with the solution x, the residual r, its
 * preconditioned form z and the direction p. A p is worked out twice instead of being stored. */
#pragma once

#include "kernels/poisson/pencil.h"
#include "kernels/primitives/tally.h"

/* Sets x = 0 in one cell. */
KERNEL_INLINE void clear_solution_cell(const KrylovArgs *args, Cell cell)
{
    if (!view_visit(&args->solution, &cell))
        return;
    *double_at(&args->solution, cell) = 0;
}

/* Adds one cell of any field of doubles v to the sum v . v and to the largest |v|. */
KERNEL_INLINE void measure_cell(const FieldView *field, Cell cell, Tally *tally)
{
    if (!view_visit(field, &cell))
        return;
    const double value = *double_at(field, cell);
    tally->sum[0] += value * value;
    tally_raise(&tally->max[0], value < 0 ? -value : value);
}

/* Adds one cell's term of r . z to a tally. */
KERNEL_INLINE void r_dot_z_cell(const KrylovArgs *args, Cell cell, Tally *tally)
{
    if (!view_visit(&args->solution, &cell))
        return;
    tally->sum[0] +=
        *double_at(&args->level.source, cell) * *float_at(&args->level.correction, cell);
}

/* Sets p = z + factor p in one cell. */
KERNEL_INLINE void update_direction_cell(const KrylovArgs *args, Cell cell)
{
    if (!view_visit(&args->solution, &cell))
        return;
    float *direction = float_at(&args->direction, cell);
    *direction = *float_at(&args->level.correction, cell) + (float)args->factor * *direction;
}

/* Adds one pencil's terms of p . A p to a tally. */
KERNEL_INLINE void p_dot_Ap_pencil(const KrylovArgs *args, Cell place, Tally *tally)
{
    if (!view_visit(&args->solution, &place))
        return;
    const Pencil p = pencil_apply(&args->level, &args->direction, false, place);
    FOR_PENCIL (k)
        tally->sum[0] += k < pencil_count(&args->solution, place) ? p.own[k] * p.image[k] : 0;
}

/* Sets x += factor p and r -= factor A p in one pencil, and adds its terms of r . r to a tally. */
KERNEL_INLINE void update_solution_pencil(const KrylovArgs *args, Cell place, Tally *tally)
{
    if (!view_visit(&args->solution, &place))
        return;
    double x[PENCIL_CELLS], r[PENCIL_CELLS];
    pencil_read(&args->solution, place, x);
    pencil_read(&args->level.source, place, r);
    const Pencil p = pencil_apply(&args->level, &args->direction, false, place);
    FOR_PENCIL (k) {
        x[k] += args->factor * p.own[k];
        r[k] -= args->factor * p.image[k];
        tally->sum[0] += k < pencil_count(&args->solution, place) ? r[k] * r[k] : 0;
    }
    pencil_write(&args->solution, place, x);
    pencil_write(&args->level.source, place, r);
}

/* Sets r -= A x in one pencil. */
KERNEL_INLINE void subtract_Ax_pencil(const KrylovArgs *args, Cell place)
{
    if (!view_visit(&args->solution, &place))
        return;
    double r[PENCIL_CELLS];
    pencil_read(&args->level.source, place, r);
    const Pencil x = pencil_apply(&args->level, &args->solution, true, place);
    FOR_PENCIL (k)
        r[k] -= x.image[k];
    pencil_write(&args->level.source, place, r);
}
