/* The rates at which memory moves, in bytes a second, of all ranks at once. */
#pragma once

#include "lbm3d/parallel/world.h"

typedef enum {
    RATE_COPY, /* copy and triad count what is read and what is written */
    RATE_TRIAD,
    RATE_TO_DEVICE_PINNED, /* on a CPU the rest are NaN */
    RATE_TO_HOST_PINNED,
    RATE_TO_DEVICE_PAGEABLE,
    RATE_TO_HOST_PAGEABLE,
    RATES
} Rate;

/* Collective. Measures each Rate, in bytes a second of all ranks together. */
Error *bench_memory(const World *world, const Device *device, double rates[RATES]);
