/* The ranks of a run, and what they do together. Every rank must make each call. */
#pragma once

#include "lbm3d/device/device.h"

#include "kernels/primitives/tally.h"

#include <mpi.h>

typedef struct {
    MPI_Comm comm;
    int rank, size;
    NodeShare share;
    bool takes_gpu_memory; /* MPI is CUDA-aware */
    int unconnected;       /* processes launched together that MPI left each on its own; or 0 */
} World;

World world_start(void);
void world_finish(void);

/* Keeps the first `size` ranks. On the others it returns false, and they must make no more calls.
 */
bool world_shrink(World *world, int size);

void world_barrier(const World *world);
bool world_any(const World *world, bool own);

static inline bool world_is_root(const World *world)
{
    return world->rank == 0;
}

/* Takes this rank's error or NULL, and gives every rank that of the lowest rank that has one. Any
 * call that can fail on one rank alone passes through here before the next collective call. */
Error *world_agree(const World *world, Error *own);

/* Makes a call on the root rank alone, and gives every rank its error. */
#define ON_ROOT(world, call) world_agree(world, world_is_root(world) ? (call) : NULL)

/* Opens this rank's device. If one rank finds no GPU, none takes one, and ranks on the same GPU get
 * equal shares of its memory. Refuses a launch that MPI left unconnected. */
Error *world_open_device(const World *world, DeviceChoice choice, Device *device);

/* Counts the ranks whose GPU has the UUID of `device`, and divides its free memory among them. */
void world_share_gpu(const World *world, Device *device);

/* Each replaces its argument by the result over all ranks. */
void world_max(const World *world, double *values, int count);
void world_sum(const World *world, double *values, int count);
void world_min_code(const World *world, uint64_t *code);
void world_sum_code(const World *world, uint64_t *code); /* modulo 2^64 */
void world_merge_tally(const World *world, Tally *tally);

/* Gives every rank the root's bytes. */
void world_share(const World *world, void *data, size_t bytes);
