/* The settings of bodies whose defaults depend on other settings. */
#pragma once

#include "node.h"

#include "lbm3d/geometry/options.h"

/* Before the tree is read: gives each body that has a file but no type the type of its file. */
Error *bodies_infer_types(Node *tree);

/* After the tree is read: notes the images whose pore values were left to the default. */
void bodies_complete(const Node *tree, GeometryOptions *options);
