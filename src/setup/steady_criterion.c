#include "lbm3d/setup/steady_criterion.h"
#include "lbm3d/setup/inflow_schedule.h"
#include "lbm3d/setup/time_scales.h"

#include <math.h>

/* The drive is sampled at every tick at first, and then ever more widely, since a run that is meant
 * to stop by itself is often given a very late end. */
enum { TICKS_PER_GAP = 4096 };

static int64_t next_sample(int64_t tick)
{
    return tick + 1 + tick / TICKS_PER_GAP;
}

/* A face's ramp times its factor at a tick; NaN where a factor is undefined. */
static double factor_at(const Plan *plan, int face, int64_t tick)
{
    FaceFactors factors;
    g_autoptr(Error) undefined =
        inflow_factors(plan->faces, (double)tick * plan->units.time_step, &factors);
    return undefined ? NAN : factors.of[face];
}

/* The tick from which a face's factor keeps its final value, to within `tolerance` times that
 * value. */
static int64_t settling_tick(const Plan *plan, int face, double tolerance)
{
    const int64_t end = plan_tick(plan, plan->last_step);
    const double last = factor_at(plan, face, end);
    int64_t settled = 0;
    for (int64_t tick = 0; tick < end; tick = next_sample(tick))
        if (!(fabs(factor_at(plan, face, tick) - last) <= tolerance * fabs(last)))
            settled = MIN(next_sample(tick), end);
    return settled;
}

SteadyCriterion steady_criterion(const Plan *plan, double tolerance)
{
    int64_t settled = 0;
    for (int face = 0; face < FACES; face++)
        if (plan->faces[face].fastest > 0 && plan->faces[face].factor) {
            const int64_t tick = settling_tick(plan, face, tolerance);
            settled = MAX(settled, tick);
        }
    const int64_t first_sample = averages_first_tick(plan);
    return (SteadyCriterion){tolerance, settled, settled + steady_interval(plan),
                             first_sample <= plan_tick(plan, plan->last_step) ? first_sample : 0};
}
