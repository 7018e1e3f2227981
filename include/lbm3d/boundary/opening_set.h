/* The openings of a patch on its device: their cells, and the network that couples them. */
#pragma once

#include "lbm3d/boundary/opening_spec.h"

/* The most steps that may be queued at a time. */
enum { OPENING_MAX_STEPS = 200 };

typedef struct {
    Buffer cells, circuits, states, level, sums, totals, signals;
    int cell_count;
    GatherScatter exchange; /* of the sums; unused on one rank */
    /* Without openings its count is zero. The owner sets `floats` and the units. */
    NetworkArgs args;
} OpeningSet;

/* The bytes of device memory that a set of `count` openings takes on a lattice. */
double opening_set_bytes(const LatticeOptions *options, int count);

/* Collective, with a result of this rank's own. Sets up `count` openings on a lattice's array of
 * CutCell, which is along the storage axes. Destroy the set even after a failure. */
Error *opening_set_create(const Lattice *lattice, const GArray *cuts, const OpeningSpec *specs,
                          int count, OpeningSet *set);

/* Frees a set's memory. A zeroed set is allowed. */
void opening_set_destroy(OpeningSet *set);

/* How many signals each step has. */
static inline int opening_set_signals(const OpeningSet *set)
{
    return set->args.count + NETWORK_SIGNALS;
}

/* Uploads the signals of the next `steps` steps, one step after another. */
Error *opening_set_upload(OpeningSet *set, const double *signals, int steps);

/* Collective. Queues the openings' part of step number `index` of those uploaded. With a negative
 * index it finds the states of the first of them, and advances nothing. */
void opening_set_queue(OpeningSet *set, const BoundaryKernels *kernels, const BoundaryArgs *args,
                       int index, Stream stream);

/* Reads the state of each opening, and NetworkArgs.level. */
Error *opening_set_read(const OpeningSet *set, OpeningState *states, double *level);

/* Replaces the openings' states. */
Error *opening_set_write(OpeningSet *set, const OpeningState *states);
