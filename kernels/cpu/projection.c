/* The projection's kernels for a CPU, in one precision. */
#include "kernels/cpu/launch.h"

#include "kernels/projection/define_table.h"
