#pragma once

#include "lbm3d/parallel/world.h"

typedef Error *Timed(void *context);

enum { BENCH_RUNS = 5 };

/* Collective. The median of BENCH_RUNS runs, each timed until the last rank's device is done. */
Error *bench_time(const World *world, const Device *device, Timed *work, void *context,
                  double *seconds);
