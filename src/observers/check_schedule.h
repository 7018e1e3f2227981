/* The steps at which a run checks whether its flow has outgrown the time step or q16's ranges. They
 * follow from the plan alone, and never from the ranks or the output. */
#pragma once

#include "lbm3d/setup/plan.h"

/* The checks at and after `step`. They are frequent at first, and until the step `alert_end`. */
Recurrence check_schedule(const Plan *plan, int64_t step, int64_t alert_end);

/* Whether an open face changes the flow suddenly between a check at `step` and the next. */
bool check_schedule_foresees_jump(const Plan *plan, int64_t step);

/* The step by which a sudden change at `step` has had its effect all over the box. */
int64_t check_schedule_alert_end(const Plan *plan, int64_t step);
