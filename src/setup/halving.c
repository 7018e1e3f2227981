#include "lbm3d/setup/halving.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/setup/inlets.h"
#include "lbm3d/setup/plan_units.h"
#include "lbm3d/setup/q16_ranges.h"
#include "lbm3d/setup/resolution.h"
#include "lbm3d/setup/wind.h"

/* Any flow may reach so many times its typical speed. */
static const double USUAL_PEAK = 3;

/* By the largest speed. Round a sharp edge, an instability has passed this before it is noticed. */
static const double MAX_CELL_REYNOLDS = 200;

/* Fluid that a velocity face pushes into a sealed space is compressed at any time step. */
static bool has_sealed_inlet(const Plan *plan)
{
    for (int face = 0; face < FACES; face++) {
        const InletReach reach = inlet_reach(plan, face);
        if (plan->options->faces[face].type == FACE_VELOCITY && reach.is_inlet &&
            reach.sealed_cells > 0)
            return true;
    }
    return false;
}

bool plan_may_halve(const Plan *plan)
{
    const SolverOptions *solver = &plan->options->solver;
    return solver->time_step == 0 && solver->tau == 0 && solver->lattice_velocity == 0 &&
           plan->halvings.count < MAX_HALVINGS && !has_sealed_inlet(plan) &&
           !resolution_exceeds_collision(plan);
}

/* Beyond free fall, only a narrow passage speeds a flow up, and a force or an open face must push
 * the flow through that passage. */
bool plan_explains_speed(const Plan *plan, double speed, double time)
{
    const FluidOptions *fluid = &plan->options->fluid;
    const double acceleration = vector_length(fluid->acceleration);
    const bool pushed = acceleration > 0 || plan->scales.buoyant_speed > 0 ||
                        physics_open_faces(&plan->lattice.physics) ||
                        openings_are_open(&plan->openings);
    const bool stable =
        (plan->options->solver.smagorinsky > 0 && plan->lattice.scheme == SCHEME_MOMENTS) ||
        speed * plan->domain.spacing / plan->scales.viscosity <= MAX_CELL_REYNOLDS;
    return speed <= USUAL_PEAK * plan->units.speed + acceleration * time || (pushed && stable);
}

Error *plan_halve_time_step(Plan *plan, int64_t step)
{
    KeptUnits kept = {
        plan->units.time_step / 2, plan->units.scale.pressure_offset,
        .halvings = {plan->halvings.count + 1, step, 2 * plan_tick(plan, step) - step}};
    for (int kind = 0; kind < RANGES; kind++)
        kept.ranges[kind] = plan->lattice.ranges[kind] / 2;
    plan->halvings = kept.halvings;
    TRY(units_choose(plan->options, &plan->domain, &plan->scales, &kept, &plan->units));
    plan_convert_physics(plan, &(SampleScale){.velocity = 2, .rate = 2, .pressure = 4});
    plan_wind(plan);
    return q16_ranges_choose(plan, &kept);
}
