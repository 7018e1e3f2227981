/* The population scheme's kernels for a CPU, in one precision. */
#define STORE_POPULATIONS

#include "kernels/cpu/launch.h"
#include "kernels/cpu/list_step.h"
#include "kernels/cpu/pull.h"

static const StepKernel steps[] = {
    {.width = PULL_WIDTH, .height = PULL_HEIGHT, .resident = 1, .max_depth = 1, .launch = pull}};

#include "kernels/define_lattice_tables.h"
