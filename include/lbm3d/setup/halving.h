/* Halving the time step of a plan, when the flow has outgrown it. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Whether the plan's time step is the program's own choice, and halving it again may help. */
bool plan_may_halve(const Plan *plan);

/* Whether a largest `speed` at `time`, both in the user's units, can be the flow's own. Otherwise
 * it is an instability's, which a shorter time step would only hide for longer. */
bool plan_explains_speed(const Plan *plan, double speed, double time);

/* Halves the time step after `step` steps. The plan becomes that of a restart with the new time
 * step, but for its last step. */
Error *plan_halve_time_step(Plan *plan, int64_t step);
