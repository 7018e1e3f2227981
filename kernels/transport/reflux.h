/* The parent's side of an interface. Its own step leaves that face closed, and it then gives up
 * exactly what the child's cells have taken in their two steps (after Berger and Colella 1989). */
#pragma once

#include "kernels/transport/conductor.h"

/* The sum of one of the numbers of RefluxArgs.taken over a cell's links, for a cell of the parent.
 */
KERNEL_INLINE real reflux_taken(const RefluxArgs *args, int index, int number)
{
    const int numbers = 1 + args->scalars;
    const real *taken =
        (const real *)args->taken + (ptrdiff_t)index * CHILDREN_AT_FACE * numbers + number;
    real sum = 0;
    UNROLL
    for (int k = 0; k < CHILDREN_AT_FACE; k++)
        sum += taken[k * numbers];
    return REAL(args->volume_share) * sum;
}

/* Takes from one of the listed cells what its children have gained. */
KERNEL_INLINE void reflux_cell(const RefluxArgs *args, Cell place)
{
    const int index = list_index(place), stride = args->now.component_stride;
    if (index >= args->count)
        return;
    const ParentCell *cell = &args->cells[index];
    const ptrdiff_t offset = view_offset(&args->now, cell->cell);
    real *now = (real *)args->now.data + offset;
    if (cell->is_solid) {
        const real change = -reflux_taken(args, index, 1) / cell->capacity;
        if (cell->inertia == 0) {
            conductor_warm(now, now, stride, change);
            return;
        }
        now[CARRIER] += change;
        now[FIRST_SCALAR * stride] += change + cell->inertia * change;
        return;
    }
    const real mass = reflux_taken(args, index, 0);
    now[CARRIER] -= mass / cell->capacity;
    for (int scalar = 0; scalar < args->scalars; scalar++) {
        const int component = (FIRST_SCALAR + scalar) * stride;
        const real before = ((const real *)args->before)[offset + component];
        now[component] -=
            (reflux_taken(args, index, 1 + scalar) + mass * (before - now[component])) /
            (cell->capacity * (1 + now[CARRIER]));
    }
}
