#pragma once

#include "lbm3d/lbm/options.h"

/* This rank's CutCells as the kernels need them: with the links through the box's faces settled,
 * turned to the storage axes, counted from the rank's first cell, and in the order of storage. */
GArray *cuts_for_lattice(const LatticeOptions *options);
