/* When a run with time.steady may stop. */
#pragma once

#include "lbm3d/setup/plan.h"

typedef struct {
    double tolerance;    /* of the velocity's relative change per flow time */
    int64_t drive_step;  /* from here to the run's end, no inlet's ramp or factor changes */
    int64_t first_check; /* the first step whose check looks back no further than that */
    int64_t first_stop;  /* the step of the averages' first sample, if the run has one; else 0 */
} SteadyCriterion;

/* The criterion of a plan that has its last step, for the case's time.steady. */
SteadyCriterion steady_criterion(const Plan *plan, double tolerance);

/* Whether a run may stop at `step`, if its last check was at `checked_step` and found `change`. */
static inline bool steady_criterion_met(const SteadyCriterion *criterion, double change,
                                        int64_t checked_step, int64_t step)
{
    return change < criterion->tolerance && checked_step >= criterion->first_check &&
           step >= criterion->first_stop;
}
