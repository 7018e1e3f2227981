/* --bench: the speed of this machine's memory, and of each scheme on it. */
#pragma once

#include "lbm3d/base/log.h"
#include "lbm3d/parallel/world.h"

typedef struct {
    DeviceChoice device;
    int size;         /* cells along each side of the box; zero to choose one */
    const char *json; /* the file for the results, or NULL */
} BenchRequest;

/* Collective. Measures and prints the memory's bandwidth and each scheme's speed, and writes them
 * to request->json if that is given. */
Error *bench_run(const BenchRequest *request, const World *world, Log *log);
