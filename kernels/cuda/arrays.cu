/* The array kernels for a GPU, in one precision. */
#include "kernels/cuda/launch.cuh"

#include "kernels/primitives/define_table.h"
