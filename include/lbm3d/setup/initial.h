/* The starting state, from the user's formulas. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Collective. Fills in the speed and the pressures, from the fluid cells. */
Error *initial_measure_scales(const Plan *plan, FlowScales *scales);

Error *initial_apply(const Plan *plan, Lattice *lattice);
