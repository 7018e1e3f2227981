/* The times, in steps, that follow from a plan with its units. */
#pragma once

#include "lbm3d/setup/plan.h"

/* One flow time in steps: the longest side over the typical speed. */
double steady_flow_time(const Plan *plan);

/* The time in steps in which viscosity reaches across the longest side. */
double steady_viscous_time(const Plan *plan);

/* The steps between the steady stop's checks, which follow the shorter of the flow time and the
 * viscous time. */
int64_t steady_interval(const Plan *plan);

/* The step of the averages' first sample; beyond every run's end without averages. */
int64_t averages_first_step(const Plan *plan);
