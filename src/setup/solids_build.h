/* Putting the bodies of a case on the cells of each of its blocks. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Collective. Reads and places the bodies, once for each level. */
Error *solids_load(Plan *plan);

/* Collective. Finds the solid cells and cut links of the loaded bodies, fills the fluid that is
 * shut off, and counts the result. Refuses a body that touches no cell or leaves no fluid. */
Error *solids_voxelise(Plan *plan);

/* Collective. Does that again, after the layout of a plan without levels has changed. */
Error *solids_voxelise_again(Plan *plan);
