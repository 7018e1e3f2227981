/* The array kernels for a CPU, in one precision. */
#include "kernels/cpu/launch.h"

#include "kernels/primitives/define_table.h"
