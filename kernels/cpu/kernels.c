/* The lattice kernels for a CPU, in one precision. */
#include "kernels/cpu/launch.h"
#include "kernels/cpu/march.h"

static const MarchKernel marches[] = {{TILE_WIDTH, TILE_HEIGHT, 1, 0, march}};

#include "kernels/lbm/define_table.h"
