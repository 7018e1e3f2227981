/* The settings of bodies whose defaults depend on other settings. */
#pragma once

#include "node.h"

#include "lbm3d/geometry/options.h"

/* Gives each body that has a file but no type the type that the file implies. Call it before the
 * tree is read into the options. */
Error *body_defaults_prepare(Node *tree);

/* Marks, in the options read from the tree, each image whose pore values are the default ones. */
void body_defaults_complete(const Node *tree, GeometryOptions *options);
