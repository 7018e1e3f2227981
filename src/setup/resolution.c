#include "lbm3d/setup/resolution.h"
#include "lbm3d/setup/passage.h"

#include <math.h>

static const double MAX_LAMINAR_REYNOLDS = 2000, MAX_WITHOUT_BODIES = 100;

double resolution_cell_reynolds(const Plan *plan)
{
    return fmax(plan->units.speed, plan->scales.throat_speed) * plan->domain.spacing /
           plan->options->fluid.viscosity;
}

/* The mean speed of the flow through a duct, if an inlet gives it. */
static double duct_speed(const Plan *plan)
{
    return plan->scales.throat_speed > 0 ? plan->scales.throat_speed : plan->units.speed;
}

/* A duct is plain if its narrowest section is nearly its mean one. A sharp bend in such a duct
 * stays stable while the mean speed's cell Reynolds number is that of a flow without bodies. */
double resolution_laminar_reynolds(const Plan *plan)
{
    const double mean_area = plan->solids.fluid_cells / plan->passage.length;
    const double per_cell =
        duct_speed(plan) * plan->domain.spacing / plan->options->fluid.viscosity;
    const double reynolds = per_cell * passage_hydraulic_diameter(plan);
    const bool plain = plan->passage.throat > 0.9 * mean_area &&
                       !scene_has_obstacle(&plan->solids.scene) &&
                       !physics_sliding_faces(&plan->lattice.physics);
    return plain && per_cell <= MAX_WITHOUT_BODIES && reynolds < MAX_LAMINAR_REYNOLDS ? reynolds
                                                                                      : NAN;
}

double resolution_limit(const Plan *plan)
{
    const bool sliding = physics_sliding_faces(&plan->lattice.physics);
    if (plan->lattice.scheme == SCHEME_POPULATIONS)
        return sliding ? 10 : 20;
    if (!isnan(resolution_laminar_reynolds(plan)))
        return INFINITY;
    return sliding ? 20 : plan->solids.scene.count ? 50 : MAX_WITHOUT_BODIES;
}

/* With 3/16, inflow through a pressure face diverges from a cell Reynolds number of about 10, and
 * the magic that holds falls with that number's square. In LES the eddy viscosity takes over. */
double resolution_stable_magic(const Plan *plan)
{
    const double reynolds = resolution_cell_reynolds(plan), exact = 3.0 / 16;
    const double most = physics_open_faces(&plan->lattice.physics) ? 5 : resolution_limit(plan);
    if (reynolds <= most)
        return exact;
    return fmax(exact / exp2(ceil(2 * log2(reynolds / 5))), exact / 1024);
}

bool resolution_exceeds_collision(const Plan *plan)
{
    return plan->lattice.scheme == SCHEME_POPULATIONS &&
           resolution_cell_reynolds(plan) > 2 * resolution_limit(plan);
}
