/* How a tuned step cuts up a box. The result of a step does not depend on the tiling. */
#pragma once

#include "lbm3d/grid/field.h"

#include "kernels/lbm/kernel_table.h"

typedef struct {
    const StepKernel *kernel;
    int depth;
} Tiling;

/* Whether a tile shape can step a field on a device. */
bool tiling_allows(const Device *device, const StepKernel *kernel, const FieldShape *shape);

/* The tile shape and depth that should step a field fastest. A march is broken if it leaves out
 * solid tiles, or is one of several levels. */
Tiling tiling_choose(const Device *device, const BulkKernels *kernels, const FieldShape *shape,
                     bool is_broken);

/* The depth with which one tile shape should step a box fastest. */
int tiling_depth(const Device *device, const StepKernel *kernel, const int cells[3]);

/* The same for a slab of one copy. A GPU fills its idle processors with the next slab's tiles. */
int tiling_slab_depth(const Device *device, const StepKernel *kernel, const int cells[3]);

/* A box in disjoint parts, of which only the slabs read ghost cells. Any part may be empty. */
typedef struct {
    CellRange interior, slabs[FACES];
} BulkRegions;

/* Cuts a patch into an interior, and a slab at each face in the mask `exchanged`. */
BulkRegions tiling_regions(const Tiling *tiling, const int cells[3], unsigned exchanged);
