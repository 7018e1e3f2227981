#include "lbm3d/flow/flow.h"
#include "lbm3d/flow/advice.h"
#include "lbm3d/flow/averages.h"
#include "lbm3d/flow/drive.h"
#include "lbm3d/flow/initial.h"
#include "lbm3d/flow/permeability.h"
#include "lbm3d/flow/pressure_step.h"
#include "lbm3d/flow/ranges.h"

#include <inttypes.h>
#include <math.h>

double flow_bytes(const FlowPlan *plan)
{
    return lattice_bytes(&plan->lattice) + loads_bytes(&plan->lattice) + averages_bytes(plan) +
           pressure_step_bytes(plan);
}

static Error *create_lattice(Flow *flow, const LatticeOptions *options)
{
    const FlowPlan *plan = flow->plan;
    TRY(lattice_create(options, &flow->lattice));
    if (plan->solids.scene.count == 0)
        return NULL;
    return loads_create(&flow->lattice, &plan->solids.scene, plan->options->reference.point,
                        &flow->loads);
}

Error *flow_create(const FlowPlan *plan, Flow *flow)
{
    *flow = (Flow){.plan = plan, .measurement = {.axis = -1}, .prepared_step = -1};
    TRY(world_agree(flow_plan_world(plan), create_lattice(flow, &plan->lattice)));
    TRY(world_agree(flow_plan_world(plan), averages_create(plan, &flow->averages)));
    return pressure_step_create(flow);
}

static Error *start(Flow *flow)
{
    TRY(initial_apply(flow->plan, &flow->lattice));
    return fluid_finish_start(&flow->lattice);
}

Error *flow_start(Flow *flow)
{
    TRY(world_agree(flow_plan_world(flow->plan), start(flow)));
    if (flow->plan->options->permeability.given)
        return permeability_start(flow);
    TRY(ranges_check_start(flow, "the starting state"));
    TRY(pressure_step_start(flow));
    return ranges_check_start(flow, "the state after the pressure step");
}

Error *flow_rebuild(Flow *flow, const StepPhysics *physics)
{
    LatticeOptions options = flow->plan->lattice;
    options.physics = *physics;
    loads_destroy(&flow->loads);
    flow->loads = (Loads){0};
    lattice_destroy(&flow->lattice);
    flow_touch(flow);
    TRY(world_agree(flow_plan_world(flow->plan), create_lattice(flow, &options)));
    return world_agree(flow_plan_world(flow->plan), start(flow));
}

void flow_destroy(Flow *flow)
{
    poisson_destroy(&flow->poisson);
    averages_destroy(&flow->averages);
    loads_destroy(&flow->loads);
    lattice_destroy(&flow->lattice);
}

/* Populations meet a face half-way through a step. */
static Error *factors_of_step(const FlowPlan *plan, int64_t step, FaceFactors *factors)
{
    TRY(drive_factors(plan->faces, ((double)step + 0.5) * plan->units.time_step, factors));
    factors->suction =
        drive_suction(plan->faces, factors, plan->domain.spacing) / plan->units.scale.velocity;
    return NULL;
}

Error *flow_prepare(Flow *flow)
{
    if (flow->prepared_step == flow->step)
        return NULL;
    FaceFactors factors;
    g_autoptr(Error) beyond_end = factors_of_step(flow->plan, flow->step, &factors);
    if (beyond_end) /* a factor need only hold for the steps that are taken */
        TRY(factors_of_step(flow->plan, MAX(flow->step - 1, 0), &factors));
    lattice_prepare(&flow->lattice, &factors);
    flow->prepared_step = flow->step;
    return ranges_check(flow);
}

Error *flow_advance(Flow *flow, int steps)
{
    g_autofree FaceFactors *factors = g_new(FaceFactors, steps);
    for (int i = 0; i < steps; i++)
        TRY(factors_of_step(flow->plan, flow->step + i, &factors[i]));
    Fault fault;
    TRY(lattice_advance(&flow->lattice, &(Steps){flow->step, steps, factors}, &fault));
    flow->step += fault.steps ? fault.steps : steps;
    if (!fault.steps)
        return ranges_check(flow);
    g_autofree char *place = domain_describe_cell(&flow->plan->domain, fault.cell);
    if (flow->plan->lattice.precision == PRECISION_Q16)
        return ranges_exceeded(flow, place);
    g_autofree char *remedy = advice_on_divergence(flow->plan);
    return error_new(STATUS_DIVERGED, "the flow diverged at step %" PRId64 " (time %.6g) in %s; %s",
                     flow->step, flow_plan_time(flow->plan, flow->step), place, remedy);
}

Error *flow_totals(Flow *flow, FlowTotals *totals)
{
    Tally tally;
    TRY(fluid_totals(&flow->lattice, &tally));
    const double cells = flow->plan->solids.fluid_cells, speed = flow->plan->units.scale.velocity;
    if (tally.sum[TOTAL_CELLS] != cells)
        return error_new(STATUS_DIVERGED,
                         "by step %" PRId64 ", %.0f cells of the fluid are not numbers", flow->step,
                         cells - tally.sum[TOTAL_CELLS]);
    *totals = (FlowTotals){
        .kinetic_energy = tally.sum[TOTAL_SPEED_SQUARED] / cells / 2 * speed * speed,
        .max_speed = sqrt(tally.max[TOTAL_SPEED_SQUARED]) * speed,
        .mean_density =
            flow->plan->options->fluid.density * (1 + tally.sum[TOTAL_DENSITY_EXCESS] / cells),
        .density_deviation = tally.max[TOTAL_DENSITY_EXCESS],
    };
    return NULL;
}

/* With a visitor each chunk takes the place of the last in `values`, and without one it follows. */
static Error *sample(Flow *flow, Quantity quantity, const Box *box, char *values,
                     FlowVisitor *visitor, void *context)
{
    const FlowPlan *plan = flow->plan;
    const Box own = box_clip(box, &plan->lattice.partition.own);
    const SampleRequest request = {quantity, &plan->units.scale, &flow->averages.means};
    for (int64_t index = 0; index < box_chunk_count(&own, FLUID_CHUNK_CELLS); index++) {
        const Box chunk = box_chunk(&own, FLUID_CHUNK_CELLS, index);
        TRY(fluid_sample(&flow->lattice, &chunk, &request, values));
        if (visitor)
            TRY(visitor(context, &chunk, values));
        else
            values +=
                (size_t)box_volume(&chunk) * quantity_bytes(quantity, plan->lattice.precision);
    }
    return NULL;
}

Error *flow_visit(Flow *flow, Quantity quantity, const Box *box, FlowVisitor *visitor,
                  void *context)
{
    g_autofree void *values =
        g_malloc_n(FLUID_CHUNK_CELLS, quantity_bytes(quantity, flow->plan->lattice.precision));
    return sample(flow, quantity, box, values, visitor, context);
}

Error *flow_copy(Flow *flow, Quantity quantity, const Box *box, void *values)
{
    return sample(flow, quantity, box, values, NULL, NULL);
}
