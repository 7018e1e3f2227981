/* Sums of many items, each into its own segment's total, over all ranks. One thread sums a group,
 * so a long segment goes through a tree of gather-scatters. */
#pragma once

#include "lbm3d/parallel/gather_scatter.h"

enum { SEGMENT_LEVELS = 3 };

typedef struct {
    const World *world;
    const Device *device;
    const GArray *segment_of; /* an int for each item */
    int segments, components;
} SegmentOptions;

typedef struct {
    SegmentOptions options;
    Buffer items; /* dense doubles that the caller fills, followed by the partial sums */
    int64_t first_total;
    GatherScatter levels[SEGMENT_LEVELS];
} SegmentSums;

/* About how many bytes of device memory each item takes. */
double segment_sums_item_bytes(int components);

/* Plans the sums and allocates `items`, without communicating. Free them with segment_sums_destroy,
 * even after a failure. */
Error *segment_sums_create(const SegmentOptions *options, SegmentSums *sums);

/* Frees the device memory of segment sums. */
void segment_sums_destroy(SegmentSums *sums);

/* Collective. Fills the host array totals[segment][component] with the sums over all ranks. */
Error *segment_sums_take(SegmentSums *sums, double *totals);
