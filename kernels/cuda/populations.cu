/* The population scheme's kernels for a GPU, in one precision. */
#define STORE_POPULATIONS

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/list_step.cuh"
#include "kernels/cuda/pull.cuh"

/* The narrower tiles are for short rows. */
static const StepKernel steps[] = {pull_with_tile<128, 1>, pull_with_tile<64, 2>,
                                   pull_with_tile<32, 4>};

#include "kernels/define_lattice_tables.h"
