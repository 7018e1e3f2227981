/* What a kind of device provides. */
#pragma once

#include "lbm3d/device/device.h"

struct Backend {
    void *(*allocate)(size_t bytes); /* zeroed; NULL on failure */
    void (*release)(void *data);
    Error *(*copy)(void *to, const void *from, size_t bytes);
};

void cpu_open(Device *device);

/* On failure the error's message says why there is no GPU to use. */
Error *gpu_open(Device *device);
