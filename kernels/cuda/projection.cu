/* The projection's kernels for a GPU, in one precision. */
#include "kernels/cuda/launch.cuh"

#include "kernels/projection/define_table.h"
