/* Subtracting its mean from each sealed cavity, with sums that do not depend on their order. */
#pragma once

#include "kernels/poisson/arguments.h"

/* Sums one strip's values in STRIP_FOLDS parts. Adding and subtracting a large number, the fold's
 * rounder, rounds a term to a multiple of that number's last digit. Sums of such terms are exact,
 * and so the same in any order. The next fold takes the remainders. */
KERNEL_INLINE void sum_strip(const StripArgs *args, Cell place)
{
    if (list_index(place) >= args->count)
        return;
    const Strip strip = args->strips[list_index(place)];
    double sums[STRIP_FOLDS] = {0};
    for (int x = 0; x < strip.cells; x++) {
        double rest = args->field[strip.offset + x];
        UNROLL
        for (int fold = 0; fold < STRIP_FOLDS; fold++) {
            const double rounded = (rest + args->rounders[fold]) - args->rounders[fold];
            sums[fold] += rounded;
            rest -= rounded;
        }
    }
    for (int fold = 0; fold < STRIP_FOLDS; fold++)
        args->sums[(ptrdiff_t)list_index(place) * STRIP_FOLDS + fold] = sums[fold];
}

/* Subtracts the cavity's mean from a strip's cells. The launch is over STRIP_LANES x the strips. */
KERNEL_INLINE void shift_strip(const StripArgs *args, Cell place)
{
    const Strip strip = args->strips[place.at[1]];
    for (int x = place.at[0]; x < strip.cells; x += STRIP_LANES)
        args->field[strip.offset + x] -= args->means[strip.cavity];
}
