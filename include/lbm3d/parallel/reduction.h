/* The end of a reduction over the cells of all ranks. */
#pragma once

#include "lbm3d/parallel/world.h"

enum { REDUCTION_BYTES = TALLY_MAX_PARTS * sizeof(Tally) }; /* of a buffer for the parts */

/* Collective. Merges the `count` tallies that a kernel left in a buffer, and then those of all
 * ranks, into `total`. */
Error *reduction_finish(const World *world, const Buffer *parts, int count, Tally *total);
