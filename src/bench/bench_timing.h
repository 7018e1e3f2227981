#pragma once

#include "lbm3d/parallel/world.h"

typedef Error *Timed(void *context);

enum { BENCH_RUNS = 5 };

/* Collective. Gives the median time in seconds of BENCH_RUNS calls of `work`, each timed until the
 * last rank's device is done. */
Error *bench_time(const World *world, const Device *device, Timed *work, void *context,
                  double *seconds);
