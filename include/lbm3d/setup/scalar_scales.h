/* What heat and the scalars mean for the time step. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Fills in the scales that follow from buoyancy and diffusion, after heat_survey. */
void scalar_scales_measure(const Plan *plan, FlowScales *scales);

/* How many steps the scalars take in each of the lattice's, so that their diffusion stays bounded.
 * The number is odd, and no halving of the time step changes it. */
int scalar_substeps(const Plan *plan);

/* Refuses a time step that is too long for the scalars' diffusion. */
Error *scalar_scales_check(const Plan *plan);

/* The Rayleigh number by the box's height and the temperatures given; zero without buoyancy. */
double heat_rayleigh(const Plan *plan);
