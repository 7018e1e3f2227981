#include "lbm3d/setup/rounding_warnings.h"
#include "lbm3d/setup/rounding.h"

/* The noise of q16 in quanta a flow time, with a margin: a lid-driven cavity's velocity changes by
 * 5 to 9. */
static const double Q16_NOISE_QUANTA = 20;

static const double MAX_Q16_NOISE = 0.02; /* as a share of the typical speed */

/* Takes over `flaw`, which may be NULL. */
static void warn_of_flaw(bool *warned, char *flaw, Log *log)
{
    if (flaw)
        log_warning(log, "%s; set solver.precision = \"fp64\"", flaw);
    *warned = flaw != NULL;
    g_free(flaw);
}

void warn_of_force(bool *warned, const Plan *plan, double lattice_speed, Log *log)
{
    if (!*warned && plan->lattice.precision != PRECISION_FP64)
        warn_of_flaw(warned, rounding_of_force(plan, lattice_speed), log);
}

static void warn_of_noise(const Plan *plan, const TimeOptions *time, Log *log)
{
    const double quantum = plan->lattice.ranges[RANGE_VELOCITY] / Q16_QUANTA;
    const double floor = Q16_NOISE_QUANTA * quantum / plan->units.lattice_speed;
    if (floor > MAX_Q16_NOISE)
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
    if (plan->lattice.precision != PRECISION_FP64)
        warn_of_flaw(warned_of_force, rounding_flaw(plan, time), log);
    if (plan->lattice.precision == PRECISION_Q16)
        warn_of_noise(plan, time, log);
}
