#include "lbm3d/flow/simulation.h"
#include "lbm3d/flow/averages.h"
#include "lbm3d/flow/inflow_schedule.h"
#include "lbm3d/flow/initial.h"
#include "lbm3d/flow/permeability.h"
#include "lbm3d/flow/pressure_step.h"
#include "lbm3d/flow/q16_ranges.h"
#include "lbm3d/flow/warnings.h"

#include <inttypes.h>
#include <math.h>

double simulation_bytes(const Plan *plan)
{
    return lattice_bytes(&plan->lattice) + loads_bytes(&plan->lattice) + averages_bytes(plan) +
           pressure_step_bytes(plan);
}

static Error *create_lattice(Simulation *simulation, const LatticeOptions *options)
{
    const Plan *plan = simulation->plan;
    TRY(lattice_create(options, &simulation->lattice));
    if (plan->solids.scene.count == 0)
        return NULL;
    return loads_create(&simulation->lattice, &plan->solids.scene, plan->options->reference.point,
                        &simulation->loads);
}

Error *simulation_create(const Plan *plan, Simulation *simulation)
{
    *simulation = (Simulation){.plan = plan, .measurement = {.axis = -1}, .ghosts_step = -1};
    TRY(world_agree(plan_world(plan), create_lattice(simulation, &plan->lattice)));
    TRY(world_agree(plan_world(plan), averages_create(plan, &simulation->averages)));
    return pressure_step_create(simulation);
}

static Error *start(Simulation *simulation)
{
    TRY(initial_apply(simulation->plan, &simulation->lattice));
    return fluid_finish_start(&simulation->lattice);
}

Error *simulation_start(Simulation *simulation)
{
    TRY(world_agree(plan_world(simulation->plan), start(simulation)));
    if (simulation->plan->options->permeability.given)
        return permeability_start(simulation);
    TRY(q16_ranges_check_start(simulation, "the starting state"));
    TRY(pressure_step_start(simulation));
    return q16_ranges_check_start(simulation, "the state after the pressure step");
}

Error *simulation_rebuild(Simulation *simulation, const StepPhysics *physics)
{
    LatticeOptions options = simulation->plan->lattice;
    options.physics = *physics;
    loads_destroy(&simulation->loads);
    simulation->loads = (Loads){0};
    lattice_destroy(&simulation->lattice);
    simulation_mark_changed(simulation);
    TRY(world_agree(plan_world(simulation->plan), create_lattice(simulation, &options)));
    return world_agree(plan_world(simulation->plan), start(simulation));
}

void simulation_destroy(Simulation *simulation)
{
    poisson_destroy(&simulation->poisson);
    averages_destroy(&simulation->averages);
    loads_destroy(&simulation->loads);
    lattice_destroy(&simulation->lattice);
}

/* Populations meet a face half-way through a step. */
static Error *factors_of_step(const Plan *plan, int64_t step, FaceFactors *factors)
{
    TRY(inflow_factors(plan->faces, ((double)step + 0.5) * plan->units.time_step, factors));
    factors->suction =
        inflow_suction(plan->faces, factors, plan->domain.spacing) / plan->units.scale.velocity;
    return NULL;
}

Error *simulation_fill_ghosts(Simulation *simulation)
{
    if (simulation->ghosts_step == simulation->step)
        return NULL;
    FaceFactors factors;
    g_autoptr(Error) beyond_end = factors_of_step(simulation->plan, simulation->step, &factors);
    if (beyond_end) /* a factor need only hold for the steps that are taken */
        TRY(factors_of_step(simulation->plan, MAX(simulation->step - 1, 0), &factors));
    lattice_fill_ghosts(&simulation->lattice, &factors);
    simulation->ghosts_step = simulation->step;
    return q16_ranges_check(simulation);
}

Error *simulation_advance(Simulation *simulation, int steps)
{
    g_autofree FaceFactors *factors = g_new(FaceFactors, steps);
    for (int i = 0; i < steps; i++)
        TRY(factors_of_step(simulation->plan, simulation->step + i, &factors[i]));
    Fault fault;
    TRY(lattice_advance(&simulation->lattice, &(Steps){simulation->step, steps, factors}, &fault));
    simulation->step += fault.steps ? fault.steps : steps;
    if (!fault.steps)
        return q16_ranges_check(simulation);
    g_autofree char *place = domain_describe_cell(&simulation->plan->domain, fault.cell);
    if (simulation->plan->lattice.precision == PRECISION_Q16)
        return q16_ranges_exceeded(simulation, place);
    g_autofree char *remedy = divergence_remedy(simulation->plan);
    return error_new(STATUS_DIVERGED, "the flow diverged at step %" PRId64 " (time %.6g) in %s; %s",
                     simulation->step, plan_time(simulation->plan, simulation->step), place,
                     remedy);
}

Error *simulation_totals(Simulation *simulation, FlowTotals *totals)
{
    Tally tally;
    TRY(fluid_totals(&simulation->lattice, &tally));
    const double cells = simulation->plan->solids.fluid_cells,
                 speed = simulation->plan->units.scale.velocity;
    if (tally.sum[TOTAL_CELLS] != cells)
        return error_new(STATUS_DIVERGED,
                         "by step %" PRId64 ", %.0f cells of the fluid are not numbers",
                         simulation->step, cells - tally.sum[TOTAL_CELLS]);
    *totals = (FlowTotals){
        .kinetic_energy = tally.sum[TOTAL_SPEED_SQUARED] / cells / 2 * speed * speed,
        .max_speed = sqrt(tally.max[TOTAL_SPEED_SQUARED]) * speed,
        .mean_density = simulation->plan->options->fluid.density *
                        (1 + tally.sum[TOTAL_DENSITY_EXCESS] / cells),
        .density_deviation = tally.max[TOTAL_DENSITY_EXCESS],
    };
    return NULL;
}

/* With a visitor each chunk takes the place of the last in `values`, and without one it follows. */
static Error *sample(Simulation *simulation, Quantity quantity, const Box *box, char *values,
                     FlowVisitor *visitor, void *context)
{
    const Plan *plan = simulation->plan;
    const Box own = box_clip(box, &plan->lattice.layout.patch);
    const SampleRequest request = {quantity, &plan->units.scale, &simulation->averages.means};
    for (int64_t index = 0; index < box_chunk_count(&own, FLUID_CHUNK_CELLS); index++) {
        const Box chunk = box_chunk(&own, FLUID_CHUNK_CELLS, index);
        TRY(fluid_sample(&simulation->lattice, &chunk, &request, values));
        if (visitor)
            TRY(visitor(context, &chunk, values));
        else
            values +=
                (size_t)box_volume(&chunk) * quantity_bytes(quantity, plan->lattice.precision);
    }
    return NULL;
}

Error *simulation_visit(Simulation *simulation, Quantity quantity, const Box *box,
                        FlowVisitor *visitor, void *context)
{
    g_autofree void *values = g_malloc_n(
        FLUID_CHUNK_CELLS, quantity_bytes(quantity, simulation->plan->lattice.precision));
    return sample(simulation, quantity, box, values, visitor, context);
}

Error *simulation_copy(Simulation *simulation, Quantity quantity, const Box *box, void *values)
{
    return sample(simulation, quantity, box, values, NULL, NULL);
}
