/* What a viscosity that depends on the shear rate means for the plan. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Refuses a rheology that is impossible, or that does not go with the other settings. */
Error *rheology_check(const FlowOptions *options);

/* The viscosity on the walls of the plan's passage, if the flow peaks at `speed`. */
double rheology_typical_viscosity(const Plan *plan, double speed);

/* Sets the viscosities of `scales` from its speeds. */
void rheology_measure_scales(const Plan *plan, FlowScales *scales);
