/* The ranks of a run, and what they do together. Every rank must make each call. */
#pragma once

#include "lbm3d/base/error.h"

#include "kernels/primitives/tally.h"

#include <mpi.h>

typedef struct {
    MPI_Comm comm;
    int rank, size;
} World;

World world_start(void);
void world_finish(void);

static inline bool world_is_root(const World *world)
{
    return world->rank == 0;
}

/* Takes this rank's error or NULL, and gives every rank that of the lowest rank that has one. Any
 * call that can fail on one rank alone passes through here before the next collective call. */
Error *world_agree(const World *world, Error *own);

/* Each replaces its argument by the result over all ranks. */
void world_max(const World *world, double *values, int count);
void world_merge_tally(const World *world, Tally *tally);
