/* The warnings of advice.h that a precision is too coarse for the case. */
#pragma once

#include "lbm3d/flow/advice.h"

void advise_on_rounding(Advice *given, const FlowPlan *plan, const TimeOptions *time, Log *log);

/* For a flow that has reached this speed. */
void advise_on_force(Advice *given, const FlowPlan *plan, double lattice_speed, Log *log);
