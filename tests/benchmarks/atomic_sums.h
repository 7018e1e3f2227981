/* The rival of the grouped gather-scatter: a thread for each entry, which adds atomically. */
#pragma once

#include "kernels/primitives/arguments.h"

typedef struct {
    int entries;
    const int64_t *source, *destination;
    int cleared; /* destinations that must first be set to zero */
    const int64_t *cleared_places;
    Items items;
    int components;
    bool of_doubles;
} AtomicSums;

#ifdef __cplusplus
extern "C"
#endif
    void
    atomic_sums_run(void *sums);
