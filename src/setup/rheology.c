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

double rheology_least_viscosity(const FluidOptions *fluid)
{
    return fluid->rheology.given && fluid->rheology.model == RHEOLOGY_POWER_LAW
               ? fluid->rheology.consistency
               : fluid->viscosity;
}

/* The typical rate is that on the wall of a pipe. It is rounded to a power of two, so that runs of
 * different lengths find the same. Little of a flow has under a tenth of it. */
void rheology_measure_scales(const Plan *plan, FlowScales *scales)
{
    const FluidOptions *fluid = &plan->options->fluid;
    scales->viscosity = scales->highest_viscosity = fluid->viscosity;
    if (!fluid->rheology.given)
        return;
    const double width =
        plan->domain.spacing * fmin(passage_hydraulic_diameter(plan),
                                    plan->domain.cells[longest_axis(plan->domain.cells)]);
    const double speed =
        fmax(fmax(scales->speed, plan->options->reference.velocity), 2 * scales->throat_speed);
    const double rate = speed > 0 ? exp2(round(log2(4 * speed / width))) : 1;
    scales->viscosity = rheology_viscosity(&fluid->rheology, fluid->viscosity, rate);
    scales->highest_viscosity =
        fmax(rheology_viscosity(&fluid->rheology, fluid->viscosity, rate / 10),
             rheology_viscosity(&fluid->rheology, fluid->viscosity, 2 * rate));
}
