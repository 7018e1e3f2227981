#include "lbm3d/flow/plan.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/flow/faces.h"
#include "lbm3d/flow/initial.h"

#include <string.h>

enum { COARSE_SIDE = 128 };

static Error *take_ranks(const int64_t asked[3], int count, PartitionOptions *split)
{
    const double product = (double)asked[0] * (double)asked[1] * (double)asked[2];
    if (product != count)
        return error_in_setting("domain.ranks",
                                "is a grid of %.0f ranks, but the run has %d; start it "
                                "with mpirun -n %.0f, or leave the setting out",
                                product, count, product);
    for (int axis = 0; axis < 3; axis++) {
        split->ranks[axis] = (int)asked[axis];
        if (split->ranks[axis] > split->cells[axis])
            return error_in_setting("domain.ranks",
                                    "has more ranks along %c than there are cells; "
                                    "split another axis",
                                    AXIS_NAMES[axis]);
    }
    return NULL;
}

Error *flow_plan_cells(const FlowOptions *options, int ranks, FlowPlan *plan)
{
    *plan = (FlowPlan){.options = options};
    TRY(domain_resolve(&options->domain, &plan->domain));
    TRY(faces_check(options->faces));
    PartitionOptions *split = &plan->split;
    const char *self_exchange = g_getenv("LBM3D_SELF_EXCHANGE");
    for (int axis = 0; axis < 3; axis++) {
        split->cells[axis] = plan->domain.cells[axis];
        split->periodic[axis] = faces_periodic(options->faces, axis);
        split->self_exchange |=
            self_exchange && strchr(self_exchange, AXIS_NAMES[axis]) ? 1U << axis : 0;
    }
    if (options->domain.ranks[0])
        return take_ranks(options->domain.ranks, ranks, split);
    partition_choose(ranks, split->cells, orientation_row_axis(split->cells), split->ranks);
    return NULL;
}

void flow_plan_place(FlowPlan *plan, const World *world, const Device *device)
{
    plan->lattice = (LatticeOptions){.device = device,
                                     .partition = partition_create(world, &plan->split),
                                     .precision = plan->options->solver.precision};
}

Error *flow_plan_units(FlowPlan *plan, bool coarse, const KeptUnits *kept)
{
    const Box *own = &plan->lattice.partition.own;
    const Box surveyed = coarse ? box_thin_out(own, COARSE_SIDE) : *own;
    InitialSurvey survey;
    TRY(initial_survey(&plan->options->initial, &plan->domain, flow_plan_world(plan), &surveyed,
                       &survey));
    TRY(units_choose(plan->options, &plan->domain, &survey, kept, &plan->units));
    plan->lattice.physics = units_lattice_physics(&plan->units, plan->options);
    return NULL;
}

double flow_plan_reynolds(const FlowPlan *plan)
{
    const ReferenceOptions *reference = &plan->options->reference;
    const double speed = reference->velocity > 0 ? reference->velocity : plan->units.speed;
    const double reynolds = speed * reference->length / plan->options->fluid.viscosity;
    return reynolds > 0 ? reynolds : NAN;
}
