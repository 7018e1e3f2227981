#include "opening_inflows.h"

#include "lbm3d/setup/network.h"

#include <math.h>

/* Sound must run along the passage for the fluid to follow as a whole, so no opening counts as
 * changing by more than the flow's speed in that time. A waveform need not hold beyond the run's
 * end. */
static void turn_into_rates(const Plan *plan, double *inflows)
{
    const Openings *openings = &plan->openings;
    g_autofree double *next = g_new0(double, openings->count);
    g_autoptr(Error) beyond_end = network_starting_flows(plan, 1.5 * plan->units.time_step, next);
    double share = 1;
    for (int i = 0; i < openings->count; i++) {
        inflows[i] = beyond_end ? 0 : next[i] - inflows[i];
        share = fmin(share, plan->units.speed * openings->all[i].area * SOUND_SPEED /
                                plan->passage.length / fabs(inflows[i]));
    }
    for (int i = 0; i < openings->count; i++)
        inflows[i] *= share;
}

Error *opening_inflows_upload(const Simulation *simulation, bool as_rates, Buffer *buffer)
{
    const Plan *plan = simulation->plan;
    const int count = plan->openings.count;
    if (!openings_are_open(&plan->openings))
        return NULL;
    g_autofree double *inflows = g_new0(double, count);
    TRY(network_starting_flows(plan, plan->units.time_step / 2, inflows));
    if (as_rates)
        turn_into_rates(plan, inflows);
    for (int i = 0; i < count; i++)
        inflows[i] /= plan_unit_flow(plan);
    buffer_destroy(buffer);
    return world_agree(plan_world(plan), buffer_upload(plan->lattice.device, inflows,
                                                       (size_t)count * sizeof *inflows, buffer));
}
