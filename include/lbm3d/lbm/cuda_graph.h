/* Batches of steps that a GPU has recorded as CUDA graphs. A small box takes less time to step than
 * its kernels take to launch one by one. */
#pragma once

#include "lbm3d/device/device.h"

#include "kernels/lbm/arguments.h"

typedef struct {
    const Device *device;
    GHashTable *graphs; /* by their Batch; NULL for a batch that has come only once */
} GraphCache;

/* All that the launches of a batch depend on. It has no padding. */
typedef struct {
    const void *from, *to, *scalars;
    int64_t steps;
    FaceFactors factors; /* of every step */
} Batch;

typedef void BatchQueuer(void *context);

/* Queues a batch on `stream`, by calling `queue` or by launching the CUDA graph of an earlier call.
 * Recording is slow, so a batch is recorded only when it comes a second time. */
void graph_cache_queue(GraphCache *cache, const Batch *batch, Stream stream, BatchQueuer *queue,
                       void *context);

/* Frees every CUDA graph of the cache, which can then be used again. */
void graph_cache_clear(GraphCache *cache);
