/* Halving the time step of a plan, when the flow has outgrown it. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Whether the plan's time step is the program's own choice, and halving it again may help. */
bool plan_may_halve(const Plan *plan);

/* Halves the time step after `step` steps. The plan becomes that of a restart with the new time
 * step, but for its last step. */
Error *plan_halve_time_step(Plan *plan, int64_t step);
