#include "lbm3d/setup/rounding_warnings.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/setup/time_scales.h"

#include <float.h>

#define USE_FP64 "set solver.precision = \"fp64\""

static const double MAX_ROUNDING = 0.01; /* as a share of the quantity that matters */

/* The noise of q16 in quanta a flow time, with a margin: a lid-driven cavity's velocity changes by
 * 5 to 9. */
static const double Q16_NOISE_QUANTA = 20;

void warn_of_force(bool *warned, const Plan *plan, double lattice_speed, Log *log)
{
    const double force = vector_length(plan->lattice.physics.acceleration);
    if (*warned || plan->lattice.precision == PRECISION_FP64 || force == 0 ||
        FLT_EPSILON * lattice_speed <= MAX_ROUNDING * force)
        return;
    *warned = true;
    log_warning(log,
                "fluid.acceleration adds only %.2g of the speed each step, which fp32 rounds "
                "badly; " USE_FP64,
                force / lattice_speed);
}

/* A velocity stops changing once a step would alter it by less than half of its last digit. */
static void warn_of_stalling(const Plan *plan, const TimeOptions *time, Log *log)
{
    const double least_change = FLT_EPSILON / 2, viscous_time = steady_viscous_time(plan);
    const double steps = fmax(time->end / plan->units.time_step, (double)time->steps);
    const double flow_time = time->steady > 0 ? steady_flow_time(plan) : 0;
    const bool gets_there =
        time->steady > 0 ? time->steady < least_change * flow_time : steps > viscous_time;
    if (gets_there && least_change * viscous_time > MAX_ROUNDING)
        log_warning(log,
                    "in fp32, a flow that viscosity settles this slowly can stall up to %.2g%% "
                    "short of its steady state; " USE_FP64,
                    fmin(100 * least_change * viscous_time, 100));
    if (time->steady < 4 * FLT_EPSILON * flow_time / (double)steady_interval(plan))
        log_warning(log,
                    "time.steady = %g is below fp32's rounding, and may never be reached; "
                    "raise it, or " USE_FP64,
                    time->steady);
}

static void warn_of_pressure(const Plan *plan, Log *log)
{
    const Units *units = &plan->units;
    const double dynamic = plan->options->fluid.density * units->speed * units->speed;
    if (dynamic > 0 && FLT_EPSILON * fabs(units->scale.pressure_offset) > MAX_ROUNDING * dynamic)
        log_warning(log,
                    "the flow's pressure differences, of order %.2g, are lost beside %g in fp32 "
                    "output; give pressures as gauge pressures, or " USE_FP64,
                    dynamic, units->scale.pressure_offset);
}

static void warn_of_noise(const Plan *plan, const TimeOptions *time, Log *log)
{
    const double quantum = plan->lattice.ranges[RANGE_VELOCITY] / Q16_QUANTA;
    const double floor = Q16_NOISE_QUANTA * quantum / plan->units.lattice_speed;
    if (floor > 2 * MAX_ROUNDING)
        log_warning(log,
                    "q16 holds the velocity only to %.2g%% of the flow's speed, and its noise is "
                    "several times that; lower solver.headroom, give initial.pressure if a force "
                    "or a face sets one up, or use fp32",
                    100 * quantum / plan->units.lattice_speed);
    if (time->steady > 0 && time->steady < floor)
        log_warning(
            log,
            "time.steady = %g may never be reached, since the noise of q16 can change a flow "
            "by %.1g or more; raise it, or restart in fp32 to finish",
            time->steady, floor);
}

void warn_of_rounding(bool *warned_of_force, const Plan *plan, const TimeOptions *time, Log *log)
{
    const Precision precision = plan->lattice.precision;
    warn_of_force(warned_of_force, plan, plan->units.lattice_speed, log);
    if (precision == PRECISION_FP32)
        warn_of_stalling(plan, time, log);
    if (precision == PRECISION_Q16)
        warn_of_noise(plan, time, log);
    if (precision != PRECISION_FP64)
        warn_of_pressure(plan, log);
}
