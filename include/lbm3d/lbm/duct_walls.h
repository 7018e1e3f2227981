/* The resting walls that confine a slipping flow; see kernels/boundary/wall_flux.h. Cells are along
 * the user's axes, and count from the whole box's first. */
#pragma once

#include "lbm3d/lbm/options.h"

/* Whether a lattice has such walls. */
bool duct_walls_exist(const LatticeOptions *options);

/* The share of the flow along those walls that passes; negative if it follows each cell's speed. A
 * box's wall carries what an inlet gives it, since their edge would make up any difference at a
 * pressure that follows the time step. */
float duct_fixed_slip(const LatticeOptions *options);

/* The cut_cell_overhang of those walls at a cell; zero at another rank's. */
double duct_overhang(const LatticeOptions *options, const int cell[3]);

/* The area of the flow along those walls through an open face across `axis`, at one of this
 * rank's cells. */
float duct_end_area(const LatticeOptions *options, const int cell[3], int axis);
