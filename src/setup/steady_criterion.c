#include "lbm3d/setup/steady_criterion.h"
#include "lbm3d/setup/inflow_schedule.h"
#include "lbm3d/setup/time_scales.h"

#include <math.h>

/* The drive is sampled at every step at first, and then ever more widely, since a run that is meant
 * to stop by itself is often given a very late end. */
enum { STEPS_PER_GAP = 4096 };

static int64_t next_sample(int64_t step)
{
    return step + 1 + step / STEPS_PER_GAP;
}

/* A face's ramp times its factor at a step; NaN where a factor is undefined. */
static double factor_at(const Plan *plan, int face, int64_t step)
{
    FaceFactors factors;
    g_autoptr(Error) undefined = inflow_factors(plan->faces, plan_time(plan, step), &factors);
    return undefined ? NAN : factors.of[face];
}

/* The step from which a face's factor keeps its final value, to within `tolerance` times that
 * value. */
static int64_t settling_step(const Plan *plan, int face, double tolerance)
{
    const double last = factor_at(plan, face, plan->last_step);
    int64_t settled = 0;
    for (int64_t step = 0; step < plan->last_step; step = next_sample(step))
        if (!(fabs(factor_at(plan, face, step) - last) <= tolerance * fabs(last)))
            settled = MIN(next_sample(step), plan->last_step);
    return settled;
}

SteadyCriterion steady_criterion(const Plan *plan, double tolerance)
{
    int64_t settled = 0;
    for (int face = 0; face < FACES; face++)
        if (plan->faces[face].fastest > 0 && plan->faces[face].factor) {
            const int64_t step = settling_step(plan, face, tolerance);
            settled = MAX(settled, step);
        }
    const int64_t first_sample = averages_first_step(plan);
    return (SteadyCriterion){tolerance, settled, settled + steady_interval(plan),
                             first_sample <= plan->last_step ? first_sample : 0};
}
