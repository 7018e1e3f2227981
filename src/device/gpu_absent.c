/* Stands in for gpu.c in a build without CUDA. */
#include "processors.h"

Error *gpu_open(NodeShare share, Device *device)
{
    (void)share;
    (void)device;
    return error_new(STATUS_MACHINE, "this build has no CUDA support");
}
