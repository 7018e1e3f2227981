#include "lbm3d/flow/flow.h"
#include "lbm3d/flow/advice.h"
#include "lbm3d/flow/initial.h"

#include <inttypes.h>
#include <math.h>

Error *flow_create(const FlowPlan *plan, Flow *flow)
{
    *flow = (Flow){.plan = plan};
    return world_agree(flow_plan_world(plan), lattice_create(&plan->lattice, &flow->lattice));
}

Error *flow_start(Flow *flow)
{
    const FlowPlan *plan = flow->plan;
    return world_agree(flow_plan_world(plan), initial_apply(&plan->options->initial, &plan->domain,
                                                            &plan->units, &flow->lattice));
}

void flow_destroy(Flow *flow)
{
    lattice_destroy(&flow->lattice);
}

Error *flow_advance(Flow *flow, int steps)
{
    Fault fault;
    TRY(lattice_advance(&flow->lattice, steps, &fault));
    flow->step += fault.steps ? fault.steps : steps;
    if (!fault.steps)
        return NULL;
    g_autofree char *place = domain_describe_cell(&flow->plan->domain, fault.cell);
    g_autofree char *remedy = advice_on_divergence(flow->plan);
    return error_new(STATUS_DIVERGED, "the flow diverged at step %" PRId64 " (time %.6g) in %s; %s",
                     flow->step, flow_plan_time(flow->plan, flow->step), place, remedy);
}

Error *flow_totals(Flow *flow, FlowTotals *totals)
{
    Tally tally;
    TRY(fluid_totals(&flow->lattice, &tally));
    const double cells = flow_plan_cell_count(flow->plan), speed = flow->plan->units.scale.velocity;
    *totals = (FlowTotals){
        .kinetic_energy = tally.sum[TOTAL_SPEED_SQUARED] / cells / 2 * speed * speed,
        .max_speed = sqrt(tally.max[TOTAL_SPEED_SQUARED]) * speed,
        .mean_density =
            flow->plan->options->fluid.density * (1 + tally.sum[TOTAL_DENSITY_EXCESS] / cells),
        .density_deviation = tally.max[TOTAL_DENSITY_EXCESS],
    };
    return NULL;
}

Error *flow_visit(Flow *flow, const Box *box, FlowVisitor *visitor, void *context)
{
    const Box own = box_clip(box, &flow->plan->lattice.partition.own);
    const size_t bytes = FLUID_CHUNK_CELLS * precision_bytes(flow->plan->lattice.precision);
    g_autofree void *velocity = g_malloc(3 * bytes);
    g_autofree void *pressure = g_malloc(bytes);
    Samples samples = {velocity, pressure};
    for (int64_t index = 0; index < box_chunk_count(&own, FLUID_CHUNK_CELLS); index++) {
        const Box chunk = box_chunk(&own, FLUID_CHUNK_CELLS, index);
        TRY(fluid_sample(&flow->lattice, &chunk, &flow->plan->units.scale, &samples));
        TRY(visitor(context, &chunk, &samples));
    }
    return NULL;
}
