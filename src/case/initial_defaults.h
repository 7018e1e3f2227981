/* The settings of the starting state whose defaults depend on other settings. */
#pragma once

#include "node.h"

#include "lbm3d/setup/options.h"

/* Fills in the defaults of `pressure_step.start` and `initial.pressure`, both in the options and in
 * the tree that they were read from, and marks a start from potential flow. */
Error *initial_defaults_complete(Node *tree, FlowOptions *options);
