#include "bench_timing.h"

#include "lbm3d/base/clock.h"

#include <stdlib.h>

static int compare(const void *one, const void *other)
{
    const double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

Error *bench_time(const World *world, const Device *device, Timed *work, void *context,
                  double *seconds)
{
    double times[BENCH_RUNS];
    for (int run = 0; run < BENCH_RUNS; run++) {
        stream_wait(device, NULL);
        world_barrier(world);
        const double started = clock_now();
        Error *error = work(context);
        stream_wait(device, NULL);
        times[run] = clock_now() - started;
        TRY(world_agree(world, error));
    }
    world_max(world, times, BENCH_RUNS);
    qsort(times, BENCH_RUNS, sizeof *times, compare);
    *seconds = times[BENCH_RUNS / 2];
    return NULL;
}
