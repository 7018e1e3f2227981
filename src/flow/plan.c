#include "lbm3d/flow/plan.h"
#include "lbm3d/flow/faces.h"
#include "lbm3d/flow/initial.h"

#include <math.h>

enum { COARSE_SIDE = 128 };

Error *flow_plan_cells(const FlowOptions *options, const World *world, const Device *device,
                       FlowPlan *plan)
{
    *plan = (FlowPlan){.options = options,
                       .lattice = {.device = device, .precision = options->solver.precision}};
    TRY(domain_resolve(&options->domain, &plan->domain));
    TRY(faces_check(options->faces));
    bool periodic[3];
    for (int axis = 0; axis < 3; axis++)
        periodic[axis] = faces_periodic(options->faces, axis);
    return partition_create(world, plan->domain.cells, periodic, &plan->lattice.partition);
}

Error *flow_plan_units(FlowPlan *plan, bool coarse)
{
    const Box *own = &plan->lattice.partition.own;
    const Box surveyed = coarse ? box_thin_out(own, COARSE_SIDE) : *own;
    InitialSurvey survey;
    TRY(initial_survey(&plan->options->initial, &plan->domain, flow_plan_world(plan), &surveyed,
                       &survey));
    TRY(units_choose(plan->options, &plan->domain, &survey, &plan->units));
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
