/* The value of a reduction: a few sums and maxima, taken in one pass.
 *
 * A reduction splits the cells into parts by the shape of the box alone, and the parts are merged
 * in order. So the same input gives the same bits, however many threads ran. */
#pragma once

#include "kernels/primitives/portable.h"

enum { TALLY_SUMS = 6, TALLY_MAXIMA = 3, TALLY_MAX_PARTS = 1024 };

/* All zeros is the empty tally: maxima are of magnitudes. */
typedef struct {
    double sum[TALLY_SUMS];
    double max[TALLY_MAXIMA];
} Tally;

/* Raises *max to `value` if that is larger. NaN is ignored. */
KERNEL_INLINE void tally_raise(double *max, double value)
{
    *max = value > *max ? value : *max;
}

/* Adds the sums of `part` to `total`, and takes the larger of each maximum. */
KERNEL_INLINE void tally_merge(Tally *total, const Tally *part)
{
    for (int i = 0; i < TALLY_SUMS; i++)
        total->sum[i] += part->sum[i];
    for (int i = 0; i < TALLY_MAXIMA; i++)
        tally_raise(&total->max[i], part->max[i]);
}
