#include "lbm3d/diagnostics/surface_integrals.h"

#include <math.h>

static double unit_force(const Plan *plan)
{
    return plan->options->fluid.density * pow(plan->units.scale.velocity * plan->domain.spacing, 2);
}

Error *integrate_body_loads(Simulation *simulation, Load *loads)
{
    const Plan *plan = simulation->plan;
    if (plan->solids.scene.count == 0)
        return NULL;
    TRY(simulation_fill_ghosts(simulation));
    TRY(loads_on_bodies(&simulation->loads, &simulation->boundary, loads));
    for (int body = 0; body < plan->solids.scene.count; body++)
        for (int k = 0; k < LOAD_COMPONENTS; k++)
            loads[body].of[k] *= unit_force(plan) * (k < LOAD_TORQUE ? 1 : plan->domain.spacing);
    return NULL;
}

Error *integrate_face(Simulation *simulation, int face, FaceIntegrals *integrals)
{
    const Plan *plan = simulation->plan;
    const SampleScale *scale = &plan->units.scale;
    Tally tally;
    TRY(simulation_fill_ghosts(simulation));
    TRY(loads_on_face(&simulation->boundary, face, &tally));
    integrals->flow_rate = tally.sum[FACE_OUTFLOW] * scale->velocity * pow(plan->domain.spacing, 2);
    integrals->mean_pressure = scale->pressure_offset + scale->pressure *
                                                            tally.sum[FACE_DENSITY_EXCESS] /
                                                            tally.sum[FACE_CELLS];
    for (int axis = 0; axis < 3; axis++)
        integrals->force[axis] = unit_force(plan) * tally.sum[FACE_FORCE + axis];
    return NULL;
}
