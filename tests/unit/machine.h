/* For tests that run on the CPU, or with the argument "gpu" on the GPU. */
#pragma once

#include "testing.h"

#include "lbm3d/device/open.h"
#include "lbm3d/parallel/world.h"

#include <stdio.h>

enum { SKIPPED = 77 };

typedef struct {
    World world;
    Device device;
} Machine;

/* Returns false, with MPI finished, if there is no such device. */
static inline bool machine_open(int argc, char **argv, Machine *machine)
{
    machine->world = world_start();
    const DeviceChoice choice = argc > 1 && g_str_equal(argv[1], "gpu") ? DEVICE_GPU : DEVICE_CPU;
    g_autoptr(Error) error = device_open(choice, machine->world.share, &machine->device);
    if (error) {
        puts(error->message);
        world_finish();
    }
    return !error;
}
