/* Warnings of what a case's precision cannot hold. */
#pragma once

#include "lbm3d/base/log.h"
#include "lbm3d/setup/plan.h"

/* Warns if fp32 rounds away the body force beside a speed in cells a step. It sets `*warned`, and
 * says nothing if that is set already. */
void warn_of_force(bool *warned, const Plan *plan, double lattice_speed, Log *log);

/* Gives every warning of rounding that the plan calls for, the force's among them. */
void warn_of_rounding(bool *warned_of_force, const Plan *plan, const TimeOptions *time, Log *log);
