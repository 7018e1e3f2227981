/* The error that a scan's voxels leave in its permeability. */
#pragma once

#include "lbm3d/setup/plan.h"

/* A bound on that error, as a share of the permeability, for throats of this radius in voxels. NaN
 * where it is not calibrated: for any body but an image, for a single layer, or with another
 * solver.magic than the default. */
double resolution_error(const Plan *plan, double throat_radius);
