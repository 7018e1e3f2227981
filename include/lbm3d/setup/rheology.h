/* What a viscosity that depends on the shear rate means for the plan. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Refuses a rheology that is impossible, or that does not go with the other settings. */
Error *rheology_check(const FlowOptions *options);

/* A viscosity for estimates that come before any shear rate is known: the fluid's at high shear, or
 * a power law's at a rate of one. */
double rheology_least_viscosity(const FluidOptions *fluid);

/* Sets the viscosities of `scales` from its speeds. */
void rheology_measure_scales(const Plan *plan, FlowScales *scales);
