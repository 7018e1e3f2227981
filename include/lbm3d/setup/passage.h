/* Estimates of the way that the fluid takes from its inlets to its outlets, in cells. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Collective. Measures the passage from the plan's faces and solids. */
Passage passage_measure(const Plan *plan);

/* Four times the fluid's volume over its wetted area; infinite without walls. */
double passage_hydraulic_diameter(const Plan *plan);
