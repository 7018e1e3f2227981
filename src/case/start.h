#pragma once

#include "node.h"

#include "lbm3d/setup/options.h"

/* Fills in the defaults of the starting state that depend on other settings, in the options and in
 * the tree that they were read from. */
Error *start_complete(Node *tree, FlowOptions *options);
