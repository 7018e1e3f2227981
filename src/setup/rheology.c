#include "lbm3d/setup/rheology.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/setup/passage.h"

Error *rheology_check(const FlowOptions *options)
{
    const RheologyOptions *law = &options->fluid.rheology;
    if (!law->given)
        return NULL;
    if (law->model == RHEOLOGY_CARREAU && law->viscosity_zero < options->fluid.viscosity)
        return error_in_setting(
            "fluid.rheology.viscosity_zero",
            "is below fluid.viscosity, %g, which is that at high shear; both are kinematic",
            options->fluid.viscosity);
    if (options->solver.collision != COLLISION_CUMULANT)
        return error_in_setting("fluid.rheology",
                                "works only with the cumulant collision; remove solver.collision");
    if (options->refine.count)
        return error_in_setting(
            "fluid.rheology", "does not work with refine%s; remove one of the two",
            options->tunnel.given ? ", which a tunnel has unless domain.spacing is given" : "");
    return NULL;
}

/* The rate on the wall of a pipe. It is rounded to a power of two, so that runs of different
 * lengths find the same. */
static double typical_rate(const Plan *plan, double speed)
{
    const double width =
        plan->domain.spacing * fmin(passage_hydraulic_diameter(plan),
                                    plan->domain.cells[longest_axis(plan->domain.cells)]);
    return speed > 0 ? exp2(round(log2(4 * speed / width))) : 1;
}

double rheology_typical_viscosity(const Plan *plan, double speed)
{
    const FluidOptions *fluid = &plan->options->fluid;
    return fluid->rheology.given
               ? rheology_viscosity(&fluid->rheology, fluid->viscosity, typical_rate(plan, speed))
               : fluid->viscosity;
}

/* Little of a flow has under a tenth of the typical rate. */
void rheology_measure_scales(const Plan *plan, FlowScales *scales)
{
    const FluidOptions *fluid = &plan->options->fluid;
    scales->viscosity = scales->highest_viscosity = fluid->viscosity;
    if (!fluid->rheology.given)
        return;
    const double speed =
        fmax(fmax(scales->speed, plan->options->reference.velocity), 2 * scales->throat_speed);
    const double rate = typical_rate(plan, speed);
    scales->viscosity = rheology_typical_viscosity(plan, speed);
    scales->highest_viscosity =
        fmax(rheology_viscosity(&fluid->rheology, fluid->viscosity, rate / 10),
             rheology_viscosity(&fluid->rheology, fluid->viscosity, 2 * rate));
}
