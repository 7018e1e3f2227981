#include "lbm3d/flow/ranges.h"
#include "lbm3d/flow/advice.h"

#include <inttypes.h>
#include <math.h>

#define REMEDY "set solver.headroom = %g, or solver.precision = \"fp32\""

/* Beyond these a state is unsound in any precision. */
static const double WIDEST[RANGES] = {1, 0.5, 1};

/* So that the kernels' scales stay within fp32. */
static const double NARROWEST = 0x1p-64;

/* A sudden change u of the speed sends out sound with a density of about 1.7 u. A cell that meets a
 * wall at that speed takes a stress of u / 3, or 2/3 (tau - 1) u if that is more, and overshoots.
 */
Error *ranges_choose(FlowPlan *plan)
{
    const Units *units = &plan->units;
    const double speed = units->lattice_speed;
    if (plan->lattice.precision != PRECISION_Q16)
        return NULL;
    if (speed == 0)
        return error_in_setting("reference.velocity",
                                "needed to choose the ranges of q16; give the speed that you "
                                "expect, as in reference = { velocity = 1; };");
    const double typical[RANGES] = {[RANGE_DENSITY] = speed + units->density_variation,
                                    [RANGE_VELOCITY] = speed,
                                    [RANGE_STRESS] = speed * fmax(0.5, (units->tau - 1) * 2 / 3)};
    for (int kind = 0; kind < RANGES; kind++) {
        const double needed = plan->options->solver.headroom * typical[kind];
        plan->lattice.ranges[kind] = CLAMP(exp2(ceil(log2(needed))), NARROWEST, WIDEST[kind]);
    }
    return NULL;
}

char *ranges_describe(const FlowPlan *plan)
{
    const SampleScale *scale = &plan->units.scale;
    const double *ranges = plan->lattice.ranges;
    return g_strdup_printf(
        "velocities within %.3g, in steps of %.2g, and pressures within %.3g of %.6g",
        ranges[RANGE_VELOCITY] * scale->velocity,
        ranges[RANGE_VELOCITY] * scale->velocity / Q16_QUANTA,
        ranges[RANGE_DENSITY] * scale->pressure, scale->pressure_offset);
}

Error *ranges_exceeded(const Flow *flow, const char *place)
{
    const FlowPlan *plan = flow->plan;
    g_autofree char *ranges = ranges_describe(plan), *cure = advice_on_divergence(plan);
    return error_new(STATUS_DIVERGED,
                     "the flow or its stress left the range of q16 by step %" PRId64
                     " (time %.6g) in %s; "
                     "q16 holds %s; " REMEDY "; if the flow is diverging, %s",
                     flow->step, flow_plan_time(plan, flow->step), place, ranges,
                     2 * plan->options->solver.headroom, cure);
}

Error *ranges_check(const Flow *flow)
{
    bool overflow = false;
    TRY(lattice_find_overflow(&flow->lattice, &overflow));
    return overflow ? ranges_exceeded(flow, "a pressure face, a sponge or the pressure step")
                    : NULL;
}

Error *ranges_check_start(const Flow *flow, const char *origin)
{
    bool overflow = false;
    TRY(lattice_find_overflow(&flow->lattice, &overflow));
    if (!overflow)
        return NULL;
    g_autofree char *ranges = ranges_describe(flow->plan);
    return error_new(STATUS_INPUT, "%s is beyond the range of q16, which holds %s; " REMEDY, origin,
                     ranges, 2 * flow->plan->options->solver.headroom);
}
