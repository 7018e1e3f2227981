#include "stokes_parameters.h"

#include "lbm3d/base/vector.h"

static const double MIN_TAU = 0.51, MAX_TAU = 3, MAX_DENSITY_VARIATION = 1e-5;

Error *stokes_check(const FlowOptions *options)
{
    if (options->geometry.count || options->permeability.sides == SIDES_SEALED)
        return NULL;
    return error_in_setting("geometry",
                            "missing; an empty periodic box has no permeability to measure");
}

static double longest_side(const Plan *plan)
{
    return plan->domain.cells[longest_axis(plan->domain.cells)];
}

static double longest_way(const Plan *plan)
{
    int cells = 0;
    for (int axis = 0; axis < 3; axis++)
        if (plan->options->permeability.axes & 1U << axis)
            cells = MAX(cells, plan->domain.cells[axis]);
    return cells;
}

double stokes_pore_radius(const Plan *plan)
{
    return fmin(plan->solids.fluid_cells / plan_wetted_area(plan), longest_side(plan));
}

/* Friction damps the flow at a rate of about 2.5 viscosity / radius^2, and the pressure spreads
 * as sound on a path that is about 1 / sqrt(porosity) times the box. The longest wave dies soonest
 * if it is damped critically. */
double stokes_tau(const Plan *plan)
{
    const double frequency = G_PI * SOUND_SPEED * sqrt(plan_porosity(plan)) / longest_way(plan);
    const double viscosity = 2 * frequency * pow(stokes_pore_radius(plan), 2) / 2.5;
    return fmin(fmax(0.5 + 3 * viscosity, MIN_TAU), MAX_TAU);
}

double stokes_acceleration(const Plan *plan)
{
    const double viscosity = stokes_viscosity(plan), width = 2 * stokes_pore_radius(plan);
    return fmin(STOKES_MAX_REYNOLDS / 100 * 8 * viscosity * viscosity / pow(width, 3),
                MAX_DENSITY_VARIATION / (3 * longest_side(plan)));
}

double stokes_reynolds(double top_speed, double acceleration, double viscosity)
{
    return top_speed * sqrt(8 * viscosity * top_speed / acceleration) / viscosity;
}
