/* Finding the borders of a block, and fitting their cells to the walls. */
#pragma once

#include "lbm3d/transport/borders.h"

/* Collective, with a result of this rank's own. Finds the borders of the block that has `boundary`.
 * The solids are left without their powers. Clear the borders even after a failure. */
Error *borders_find(const Plan *flow, const Plan *block, const Boundary *boundary,
                    Borders *borders);
