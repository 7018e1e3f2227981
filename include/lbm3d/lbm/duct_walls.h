/* The resting walls that confine a slipping flow; see kernels/boundary/wall_flux.h. Cells are along
 * the user's axes, and count from the whole box's first. */
#pragma once

#include "lbm3d/lbm/options.h"

/* Whether a lattice has such walls. */
bool duct_walls_exist(const LatticeOptions *options);

/* The cut_cell_overhang of those walls at a cell; zero at another rank's. */
double duct_overhang(const LatticeOptions *options, const int cell[3]);

/* The area of the flow along those walls through an open face across `axis`, at one of this
 * rank's cells. */
float duct_end_area(const LatticeOptions *options, const int cell[3], int axis);
