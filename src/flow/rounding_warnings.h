/* The warnings of advice.h that a precision is too coarse for the case. */
#pragma once

#include "lbm3d/flow/warnings.h"

void warn_of_rounding(Warnings *given, const Plan *plan, const TimeOptions *time, Log *log);

/* For a flow that has reached this speed. */
void warn_of_force(Warnings *given, const Plan *plan, double lattice_speed, Log *log);
