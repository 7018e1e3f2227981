#include "lbm3d/flow/steady.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/flow/schedule.h"

static double longest_side(const Plan *plan)
{
    return plan->domain.cells[longest_axis(plan->domain.cells)];
}

static FieldShape remembered_shape(const Plan *plan)
{
    return lattice_box_shape(&plan->lattice, &plan->lattice.layout.patch, 3,
                             precision_unpacked(plan->lattice.precision));
}

double steady_bytes(const Plan *plan)
{
    const FieldShape shape = remembered_shape(plan);
    return field_bytes(&shape);
}

double steady_flow_time(const Plan *plan)
{
    return longest_side(plan) / plan->units.lattice_speed;
}

double steady_viscous_time(const Plan *plan)
{
    return pow(longest_side(plan) / G_PI, 2) / ((plan->units.tau - 0.5) / 3);
}

/* A long interval lifts the change above rounding. The golden ratio keeps a pattern that travels
 * round a periodic box from being back in place at every look. An even number of steps is blind to
 * the lattice's modes that alternate from step to step. */
int64_t steady_interval(const Plan *plan)
{
    const double steps = 1.618 * fmin(steady_flow_time(plan), steady_viscous_time(plan));
    return 2 * llround(fmin(fmax(steps / 2, 1), SCHEDULE_MAX_STEPS));
}

Error *steady_create(const Plan *plan, Steady *steady)
{
    const FieldShape shape = remembered_shape(plan);
    *steady = (Steady){.remembered_step = -1, .change = NAN};
    return world_agree(plan_world(plan),
                       field_create(plan->lattice.device, &shape, &steady->remembered));
}

void steady_destroy(Steady *steady)
{
    field_destroy(&steady->remembered);
}

Error *steady_check(Steady *steady, Simulation *simulation)
{
    Tally tally;
    TRY(fluid_change(&simulation->lattice, &steady->remembered, &tally));
    const double difference = tally.sum[CHANGE_DIFFERENCE];
    const double flow_times =
        (double)(simulation->step - steady->remembered_step) / steady_flow_time(simulation->plan);
    if (steady->remembered_step >= 0)
        steady->change =
            difference == 0 ? 0 : sqrt(difference / tally.sum[CHANGE_NORM]) / flow_times;
    steady->remembered_step = simulation->step;
    return NULL;
}
