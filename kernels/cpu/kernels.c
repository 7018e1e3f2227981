/* The lattice kernels for a CPU, in one precision. */
#include "kernels/cpu/launch.h"
#include "kernels/cpu/march.h"

static const MarchKernel marches[] = {
    {.width = TILE_WIDTH, .height = TILE_HEIGHT, .resident = 1, .max_depth = 64, .launch = march}};

#include "kernels/lbm/define_table.h"
