/* Stands in for gpu.c in a build without CUDA. */
#include "backend.h"

Error *gpu_open(Seat seat, Device *device)
{
    (void)seat;
    (void)device;
    return error_new(STATUS_MACHINE, "this build has no CUDA support");
}
