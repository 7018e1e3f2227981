/* Setting, averaging and summing one component of the scalars' field. */
#pragma once

#include "kernels/lbm/state.h"
#include "kernels/transport/fair_sum.h"

/* The address of a cell's number in a view of `real`. */
KERNEL_INLINE real *real_at(const FieldView *view, Cell cell)
{
    return (real *)view->data + view_offset(view, cell);
}

/* Makes one number NaN, in a launch over rows of LIST_ROW. */
KERNEL_INLINE void blank_number(const BlankArgs *args, Cell place)
{
    const int64_t index = (int64_t)place.at[1] * LIST_ROW + place.at[0];
    if (index < args->count)
        ((real *)args->numbers)[index] = NAN;
}

/* Gives a cell of fluid the lattice's density as its carrier. */
KERNEL_INLINE void take_density_cell(const ScalarArgs *args, Cell cell)
{
    if (!view_visit(&args->values, &cell) || cell_is_solid(cell_at(&args->states, cell)) ||
        isnan(*real_at(&args->values, cell)))
        return;
    real state[MOMENTS];
    state_load(&args->quantiser, cell_at(&args->states, cell), args->states.component_stride,
               state);
    *real_at(&args->values, cell) = state[M_RHO];
}

/* Adds args->number times the `other` field to a cell's value. */
KERNEL_INLINE void add_source_cell(const ScalarArgs *args, Cell cell)
{
    if (!view_visit(&args->values, &cell))
        return;
    real *value = real_at(&args->values, cell);
    *value = fair_sum(*value, REAL(args->number) * *real_at(&args->other, cell),
                      ~fair_seed(&args->rounding, cell));
}

/* Adds a cell's value to its running mean in the `other` field, of doubles, as sample number
 * args->number. */
KERNEL_INLINE void scalar_average_cell(const ScalarArgs *args, Cell cell)
{
    if (!view_visit(&args->values, &cell))
        return;
    double *mean = (double *)args->other.data + view_offset(&args->other, cell);
    const double value = *real_at(&args->values, cell);
    *mean = args->number == 1 ? value : *mean + (value - *mean) / args->number;
}

/* Adds a cell's squared change since the `other` field remembered it, and its squared departure
 * from args->level plus args->number, to a tally. The present value then replaces the remembered
 * one. */
KERNEL_INLINE void scalar_change_cell(const ScalarArgs *args, Cell cell, Tally *tally)
{
    if (!view_visit(&args->values, &cell) || isnan(*real_at(&args->values, cell)))
        return;
    real *before = real_at(&args->other, cell);
    const double value = *real_at(&args->values, cell);
    tally->sum[DRIFT_DIFFERENCE] += (value - *before) * (value - *before);
    tally->sum[DRIFT_NORM] += (value - args->level) * (value - args->level) + args->number;
    *before = REAL(value);
}

/* Adds a volume of a cell of fluid to the sums SPREAD_*, by the carrier in the `other` view. */
KERNEL_INLINE void spread_add(const ScalarArgs *args, Cell cell, double volume, Tally *tally)
{
    const double mass = volume * (1 + (double)*real_at(&args->other, cell));
    const double departure = *real_at(&args->values, cell) - args->number;
    tally->sum[SPREAD_MASS] += mass;
    tally->sum[SPREAD_SUM] += mass * departure;
    tally->sum[SPREAD_SQUARES] += mass * departure * departure;
    tally_raise(&tally->max[SPREAD_ABOVE], departure);
    tally_raise(&tally->max[SPREAD_BELOW], -departure);
}

/* Adds a whole cell of fluid to the sums SPREAD_*. */
KERNEL_INLINE void spread_cell(const ScalarArgs *args, Cell cell, Tally *tally)
{
    if (view_visit(&args->values, &cell) && !cell_is_solid(cell_at(&args->states, cell)))
        spread_add(args, cell, 1, tally);
}

/* Adds what a listed cell has beyond a whole cell's volume to the same sums. */
KERNEL_INLINE void spread_border_cell(const VolumeArgs *args, Cell place, Tally *tally)
{
    if (list_index(place) >= args->count)
        return;
    const BorderCell *cell = &args->cells[list_index(place)];
    if (!cell->is_held)
        spread_add(&args->scalar, cell->cell, (double)cell->capacity - 1, tally);
}
