#include "check_schedule.h"

#include "lbm3d/base/vector.h"
#include "lbm3d/setup/drives.h"
#include "lbm3d/setup/inflow_schedule.h"
#include "lbm3d/setup/time_scales.h"

#include <math.h>

/* The steps from one check to the next, in a calm flow and after a sudden change. */
enum { CALM_GAP = 100, ALERT_GAP = 10 };

/* A flow that grows steadily from rest gains at most an eighth from one check to the next. */
enum { MIN_GAPS_PASSED = 8 };

/* The change of an inlet's speed within CALM_GAP that is sudden, as a share of the typical speed.
 */
static const double SUDDEN_CHANGE = 0.1;

/* A force or a pressure difference can speed a flow up from rest to any speed. */
static bool may_grow(const Plan *plan)
{
    return vector_length(plan->options->fluid.acceleration) > 0 ||
           (drives_have_outlet(plan) &&
            plan->scales.highest_pressure > plan->scales.lowest_pressure);
}

Recurrence check_schedule(const Plan *plan, int64_t step, int64_t alert_end)
{
    static const int64_t gaps[] = {CALM_GAP, 50, 20, ALERT_GAP, 4, 2};
    if (step >= alert_end && !may_grow(plan))
        return recurrence_of_steps(CALM_GAP);
    for (size_t i = 0; i < G_N_ELEMENTS(gaps); i++)
        if (step >= MIN_GAPS_PASSED * gaps[i] && (step >= alert_end || gaps[i] <= ALERT_GAP))
            return recurrence_of_steps(gaps[i]);
    return recurrence_of_steps(1);
}

/* A factor need not hold beyond the run's end, so one that is undefined is no jump. */
static bool jumps_between(const Plan *plan, int64_t step, int64_t later_step)
{
    FaceFactors now, later;
    g_autoptr(Error) undefined = inflow_factors(plan->faces, plan_time(plan, step), &now);
    if (!undefined)
        undefined = inflow_factors(plan->faces, plan_time(plan, later_step), &later);
    for (int face = 0; face < FACES && !undefined; face++)
        if (fabs(later.of[face] - now.of[face]) * plan->faces[face].fastest >
            SUDDEN_CHANGE * plan->units.speed)
            return true;
    for (const Opening *inlet = plan->openings.all;
         inlet < plan->openings.all + plan->openings.count; inlet++) {
        const double change = waveform_at(inlet->waveform, plan_time(plan, later_step)) -
                              waveform_at(inlet->waveform, plan_time(plan, step));
        if (inlet->kind == OPENING_INLET &&
            2 * fabs(change) / inlet->area > SUDDEN_CHANGE * plan->units.speed)
            return true;
    }
    return false;
}

bool check_schedule_foresees_jump(const Plan *plan, int64_t step)
{
    bool jumps =
        step == 0 &&
        (physics_open_faces(&plan->lattice.physics) || openings_are_open(&plan->openings)) &&
        !pressure_step_at_start(plan->options);
    for (int ahead = ALERT_GAP; ahead <= CALM_GAP && step % CALM_GAP == 0; ahead += ALERT_GAP)
        jumps |= jumps_between(plan, step, step + ahead);
    return jumps;
}

int64_t check_schedule_alert_end(const Plan *plan, int64_t step)
{
    return step + llround(fmax(MIN_GAPS_PASSED * CALM_GAP, 2 * sound_crossing_time(plan)));
}
