/* Rigid walls feel only differences of pressure, so what the outlets have in common is kept out of
 * the lattice's density. It is added to every pressure that is written instead. */
#include "lbm3d/diagnostics/passages.h"
#include "lbm3d/observers/observers.h"
#include "lbm3d/run/run.h"
#include "lbm3d/setup/inflow_schedule.h"

static bool applies(const Job *job)
{
    bool varies = plan_floats(&job->plan);
    for (int face = 0; face < FACES; face++)
        varies |= waveform_varies(job->plan.faces[face].pressure);
    return varies;
}

static Error *follow(G_GNUC_UNUSED void *self, Run *run)
{
    Plan *plan = run->simulation.plan;
    double level = 0;
    if (plan_floats(plan)) {
        g_autofree OpeningState *states = g_new0(OpeningState, plan->openings.count);
        TRY(passages_read_network(&run->simulation, states, &level));
    } else {
        double rises[FACES];
        g_autoptr(Error) beyond_end = inflow_pressure_rises(
            plan->faces, plan_time(plan, run->simulation.step), &level, rises);
        if (beyond_end) /* a waveform need only hold half-way through the last step */
            TRY(inflow_pressure_rises(
                plan->faces, plan_time(plan, run->simulation.step) - plan->units.time_step / 2,
                &level, rises));
    }
    for (int i = 0; i < plan->block_count; i++)
        plan->blocks[i]->units.scale.pressure_offset = plan->units.fixed_pressure + level;
    return NULL;
}

const ObserverType PRESSURE_LEVEL_OBSERVER = {
    .applies = applies, .run = follow, .time_step_halved = follow};
