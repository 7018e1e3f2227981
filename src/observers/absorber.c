/* Absorbing pressure faces. An incompressible fluid lets out at every moment what comes in, so any
 * excess m of the outflow, per area of those faces, is sound. Such a plane wave leaves without an
 * echo if the faces' density follows it:
 *
 *   shift = (m - mean) / c,    d mean / dt = (m - mean) / T
 *
 * All faces take the same shift, so eddies pass them freely and the flow is not changed. The mean,
 * over half the time T in which sound runs along the passage, keeps the slight compression of a
 * pulsating flow from shifting its pressures. */
#include "lbm3d/diagnostics/passages.h"
#include "lbm3d/observers/observers.h"
#include "lbm3d/run/run.h"
#include "lbm3d/setup/inflow_schedule.h"

#include <math.h>

/* In lattice units. */
typedef struct {
    double shift, mean;
} Absorber;

static bool applies(const Job *job)
{
    return job->plan.lattice.physics.absorbing_faces;
}

static Attribute saved_state(Absorber *absorber)
{
    return (Attribute){"absorber", ATTRIBUTE_NUMBER, absorber, 2};
}

static Error *apply_shift(const Absorber *absorber, Run *run)
{
    simulation_mark_changed(&run->simulation);
    for (int i = 0; i < run->job->plan.block_count; i++) {
        Block *block = &run->simulation.blocks[i];
        if (block->lattice.options.physics.absorbing_faces)
            TRY(world_agree(&run->job->world,
                            boundary_shift_density(&block->boundary, absorber->shift)));
    }
    return NULL;
}

static Error *load(void *self, Run *run, const Restart *restart)
{
    const Attribute state = saved_state(self);
    TRY(checkpoint_read_optional_attributes(&run->job->world, restart->path, &state, 1));
    return apply_shift(self, run);
}

static void save(void *self, G_GNUC_UNUSED const Run *run, CheckpointDraft *draft)
{
    const Attribute state = saved_state(self);
    g_array_append_val(draft->attributes, state);
}

/* The shift lags by about an interval, so it cannot follow waves shorter than a few. The bulk
 * viscosity damps those on their way across the box if the interval is below the root of its side.
 */
static Recurrence updates(const Run *run)
{
    const Plan *plan = &run->job->plan;
    int side = INT_MAX;
    for (int face = 0; face < FACES; face++)
        if (plan->lattice.physics.absorbing_faces & 1U << face)
            side = MIN(side, plan->domain.cells[face / 2]);
    return recurrence_of_steps(2 * (int64_t)ceil(sqrt(side) / 4));
}

static int64_t next_step(G_GNUC_UNUSED const void *self, const Run *run)
{
    return recurrence_next(updates(run), run->simulation.step);
}

/* Gives the mass that the box loses in a step, for each cell of the absorbing faces and the
 * outlets. */
static Error *excess_outflow(Simulation *simulation, double *excess)
{
    const Plan *plan = simulation->plan;
    const double unit_flow = plan_unit_flow(plan);
    FaceFactors factors;
    TRY(inflow_factors(plan->faces, plan_time(plan, simulation->step) - plan->units.time_step / 2,
                       &factors));
    double lost = 0, area = 0;
    for (int face = 0; face < FACES; face++) {
        ExactFlow flow = {.outflow = -factors.of[face] * plan->faces[face].inflow / unit_flow};
        if (plan->lattice.physics.pressure_faces & 1U << face)
            TRY(passages_read_pressure_face(simulation, face, &flow));
        lost += flow.outflow;
        area +=
            plan->lattice.physics.absorbing_faces & 1U << face ? plan->faces[face].fluid_cells : 0;
    }
    g_autofree PassageReading *readings = g_new0(PassageReading, plan->openings.count);
    TRY(passages_read_openings(simulation, readings));
    for (int i = 0; i < plan->openings.count; i++) {
        lost += readings[i].flow_rate / unit_flow;
        area += plan->openings.all[i].kind == OPENING_OUTLET ? plan->openings.all[i].cap.area : 0;
    }
    *excess = lost / area;
    return NULL;
}

/* A change of the shift changes the outflow at once, by as much the other way, so the wave that
 * arrives is the mean of the two. Going half of the way there keeps the loop stable in a box that
 * echoes within an interval. */
static Error *update(void *self, Run *run)
{
    Absorber *absorber = self;
    if (!run->just_stepped || !recurrence_due(updates(run), run->simulation.step))
        return NULL;
    double excess = 0;
    TRY(excess_outflow(&run->simulation, &excess));
    const double interval = updates(run).period;
    const double memory = run->job->plan.passage.length / SOUND_SPEED / 2;
    const double wave = (absorber->shift + (excess - absorber->mean) / SOUND_SPEED) / 2;
    absorber->shift += (wave - absorber->shift) / 2;
    absorber->mean += (excess - absorber->mean) * interval / (interval + memory);
    return apply_shift(absorber, run);
}

static Error *time_step_halved(void *self, Run *run)
{
    Absorber *absorber = self;
    *absorber = (Absorber){absorber->shift / 4, absorber->mean / 2};
    return apply_shift(absorber, run);
}

const ObserverType ABSORBER_OBSERVER = {.state_bytes = sizeof(Absorber),
                                        .applies = applies,
                                        .load = load,
                                        .next_step = next_step,
                                        .run = update,
                                        .time_step_halved = time_step_halved,
                                        .save = save};
