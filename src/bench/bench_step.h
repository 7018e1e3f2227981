/* Timing the step of a case whose answer is known. */
#pragma once

#include "lbm3d/parallel/world.h"

typedef struct {
    const char *collision;
    Precision precision;
    bool walls;
    int size; /* cells along each side */
} Trial;

/* What was not measured is NaN. */
typedef struct {
    bool fits;             /* in the device's memory */
    double bytes_per_cell; /* of memory */
    int bytes_per_update;  /* that a step must read and write */
    double mlups;
    double error;                    /* of the flow's rate of decay, as a share */
    double halo_bytes, halo_seconds; /* of one exchange: what all ranks send */
} Timing;

/* Collective. Plans a trial without running it, and fills in only fits, bytes_per_cell and
 * bytes_per_update. */
Error *bench_plan_step(const World *world, const Device *device, const Trial *trial,
                       Timing *timing);

/* Collective. Times a trial if it fits in memory, and measures its error and halo exchange. */
Error *bench_step(const World *world, const Device *device, const Trial *trial, Timing *timing);
