#include "lbm3d/setup/resolution.h"
#include "lbm3d/setup/passage.h"

#include <math.h>

static const double MAX_LAMINAR_REYNOLDS = 2000;

double resolution_cell_reynolds(const Plan *plan)
{
    return fmax(plan->units.speed, plan->scales.throat_speed) * plan->domain.spacing /
           plan->options->fluid.viscosity;
}

/* A duct has no obstacle if its narrowest section is nearly its mean one. */
double resolution_laminar_reynolds(const Plan *plan)
{
    const double mean_area = plan->solids.fluid_cells / plan->passage.length;
    const double speed =
        plan->scales.throat_speed > 0 ? plan->scales.throat_speed : plan->units.speed;
    const double reynolds = speed * passage_hydraulic_diameter(plan) * plan->domain.spacing /
                            plan->options->fluid.viscosity;
    const bool plain = plan->passage.throat > 0.95 * mean_area &&
                       !scene_has_obstacle(&plan->solids.scene) &&
                       !physics_sliding_faces(&plan->lattice.physics);
    return plain && reynolds < MAX_LAMINAR_REYNOLDS ? reynolds : NAN;
}

/* With the cumulant collision, a cavity diverges from about 35, and the flow round a sharp edge
 * from about 70. With BGK they diverge by 16 and 50. */
double resolution_limit(const Plan *plan)
{
    const bool sliding = physics_sliding_faces(&plan->lattice.physics);
    if (plan->lattice.scheme == SCHEME_POPULATIONS)
        return sliding ? 10 : 20;
    if (!isnan(resolution_laminar_reynolds(plan)))
        return INFINITY;
    return sliding ? 20 : plan->solids.scene.count ? 50 : 100;
}

double resolution_stable_magic(const Plan *plan)
{
    return plan ? 3.0 / 16 : 0;
}
