/* The arithmetic of a gather-scatter. One thread sums one group in order, so no atomics are needed.
 * A group of one is an exact copy. */
#pragma once

#include "kernels/primitives/arguments.h"
#include "kernels/primitives/real.h"

/* Sums the sources of one group into its destination, for every component. */
KERNEL_INLINE void sum_group(const GroupArgs *args, Cell place)
{
    const Groups *groups = &args->groups;
    const int group = list_index(place);
    if (group >= groups->count)
        return;
    const int first = groups->start[group], end = groups->start[group + 1];
    const int64_t first_source = groups->source[first];
    const bool adds = groups->adds[group];
    const Word *from = (const Word *)args->from.data;
    Word *to = (Word *)args->to.data + groups->destination[group];
    for (int k = 0; k < args->components; k++) {
        Word sum = from[first_source];
        for (int member = first + 1; member < end; member++)
            sum += from[groups->source[member]];
        *to = adds ? *to + sum : sum;
        from += args->from.component_stride;
        to += args->to.component_stride;
    }
}
