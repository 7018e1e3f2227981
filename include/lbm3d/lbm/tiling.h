/* How a tuned step cuts up a box. The result of a step does not depend on it. */
#pragma once

#include "lbm3d/device/device.h"

#include "kernels/lbm/kernel_table.h"

typedef struct {
    const StepKernel *kernel;
    int depth;
} Tiling;

/* `cells` is along the storage axes. */
Tiling tiling_choose(const Device *device, const BulkKernels *kernels, const int cells[3]);

/* A box in parts that do not overlap, of which only the slabs read ghost cells. Any may be empty.
 */
typedef struct {
    CellRange interior, slabs[FACES];
} BulkRegions;

/* Gives a slab to each face in the mask `exchanged`. */
BulkRegions tiling_regions(const Tiling *tiling, const int cells[3], unsigned exchanged);
