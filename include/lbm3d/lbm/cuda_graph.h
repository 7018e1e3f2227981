/* Batches of steps that a GPU has recorded as graphs. A small box takes less time to step than its
 * kernels take to launch one by one. */
#pragma once

#include "lbm3d/device/device.h"

#include "kernels/lbm/arguments.h"

typedef struct {
    const Device *device;
    GHashTable *graphs; /* by their Batch; NULL for one that has come only once */
} GraphCache;

/* All that the launches of a batch depend on. It has no padding. */
typedef struct {
    const void *from, *to;
    int64_t steps;
    FaceFactors factors; /* of every step */
} Batch;

typedef void BatchQueuer(void *context);

/* Queues the batch on `stream`, by calling `queue` or from what that did before. Recording is slow,
 * so it is left until a batch comes again. */
void graph_cache_queue(GraphCache *cache, const Batch *batch, Stream stream, BatchQueuer *queue,
                       void *context);

void graph_cache_clear(GraphCache *cache);
