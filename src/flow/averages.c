#include "lbm3d/flow/averages.h"
#include "lbm3d/flow/surface_integrals.h"

#include <math.h>

int64_t averages_first_step(const Plan *plan)
{
    const AverageOptions *options = &plan->options->averages;
    return llround(fmin(options->given ? options->start / plan->units.time_step : INFINITY,
                        2 * SCHEDULE_MAX_STEPS));
}

static FieldShape means_shape(const Plan *plan)
{
    return lattice_box_shape(&plan->lattice, &plan->lattice.layout.patch, MEAN_COMPONENTS,
                             PRECISION_FP64);
}

double averages_bytes(const Plan *plan)
{
    const FieldShape shape = means_shape(plan);
    return plan->options->averages.given ? field_bytes(&shape) : 0;
}

Error *averages_create(const Plan *plan, Averages *averages)
{
    const FieldShape shape = means_shape(plan);
    *averages = (Averages){.last_step = -1, .loads = g_new0(Load, plan->solids.scene.count)};
    return plan->options->averages.given
               ? field_create(plan->lattice.device, &shape, &averages->means.field)
               : NULL;
}

void averages_destroy(Averages *averages)
{
    field_destroy(&averages->means.field);
    g_clear_pointer(&averages->loads, g_free);
}

static int64_t next_after(const Plan *plan, int64_t step)
{
    const int64_t first = averages_first_step(plan), every = plan->options->averages.every_steps;
    return step < first ? first : step + every - (step - first) % every;
}

int64_t averages_next_step(const Simulation *simulation)
{
    return next_after(simulation->plan, simulation->step);
}

Error *averages_sample(Simulation *simulation)
{
    Averages *averages = &simulation->averages;
    const int bodies = simulation->plan->solids.scene.count;
    if (averages->last_step == simulation->step ||
        next_after(simulation->plan, simulation->step - 1) != simulation->step)
        return NULL;
    averages->last_step = simulation->step;
    fluid_average(&simulation->lattice, &averages->means);
    g_autofree Load *loads = g_new0(Load, bodies);
    TRY(integrate_body_loads(simulation, loads));
    for (int body = 0; body < bodies; body++)
        for (int k = 0; k < LOAD_COMPONENTS; k++)
            averages->loads[body].of[k] +=
                (loads[body].of[k] - averages->loads[body].of[k]) / (double)averages->means.samples;
    return NULL;
}

void averages_recentre(Simulation *simulation, const double centre[3])
{
    const double *point = simulation->plan->options->reference.point;
    for (int body = 0; body < simulation->plan->solids.scene.count; body++)
        for (int axis = 0; axis < 3; axis++) {
            double *load = simulation->averages.loads[body].of;
            const int a = (axis + 1) % 3, b = (axis + 2) % 3;
            load[LOAD_TORQUE + axis] += (centre[a] - point[a]) * load[LOAD_FORCE + b] -
                                        (centre[b] - point[b]) * load[LOAD_FORCE + a];
        }
}
