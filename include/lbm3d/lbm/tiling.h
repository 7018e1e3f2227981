/* How the marching step cuts up a box. The result of a step does not depend on it. */
#pragma once

#include "lbm3d/device/device.h"

typedef struct {
    const MarchKernel *kernel;
    int depth;
} Tiling;

/* `cells` is along the storage axes. */
Tiling tiling_choose(const Device *device, const KernelTable *kernels, const int cells[3]);
