/* When a run with time.steady may stop. */
#pragma once

#include "lbm3d/setup/plan.h"

/* Its times are ticks; see Halvings. */
typedef struct {
    double tolerance;    /* of the velocity's relative change per flow time */
    int64_t drive_tick;  /* from here to the run's end, no inlet's ramp or factor changes */
    int64_t first_check; /* the first tick whose check looks back no further than that */
    int64_t first_stop;  /* the tick of the averages' first sample, if the run has one; else 0 */
} SteadyCriterion;

/* The criterion of a plan that has its last step, for the case's time.steady. */
SteadyCriterion steady_criterion(const Plan *plan, double tolerance);

/* Whether a run may stop at `tick`, if its last check was at `checked_tick` and found `change`. */
static inline bool steady_criterion_met(const SteadyCriterion *criterion, double change,
                                        int64_t checked_tick, int64_t tick)
{
    return change < criterion->tolerance && checked_tick >= criterion->first_check &&
           tick >= criterion->first_stop;
}
