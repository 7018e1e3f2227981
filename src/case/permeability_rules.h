/* How a measurement of permeability restricts the other settings and changes their defaults. */
#pragma once

#include "node.h"

#include "lbm3d/setup/options.h"

/* In a case that measures permeability, refuses the settings that only a simulation takes and adds
 * the measurement's defaults. Call it before the tree is read into the options. */
Error *permeability_rules_prepare(Node *tree);

/* In a case that measures permeability, turns sealed sides into walls in the options read from the
 * tree, and keeps a simulation's defaults out of case.cfg. */
void permeability_rules_complete(Node *tree, FlowOptions *options);
