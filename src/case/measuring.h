/* What a measurement of permeability means for the other settings. Without one, both do nothing. */
#pragma once

#include "node.h"

#include "lbm3d/setup/options.h"

/* Before the tree is read: refuses what only a simulation takes, and gives the other defaults. */
Error *measuring_prepare(Node *tree);

/* After that: sets the faces, and keeps a simulation's defaults out of case.cfg. */
void measuring_complete(Node *tree, FlowOptions *options);
