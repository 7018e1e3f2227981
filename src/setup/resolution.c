#include "lbm3d/setup/resolution.h"
#include "lbm3d/setup/passage.h"

#include <math.h>

static const double MAX_LAMINAR_REYNOLDS = 2000, MAX_WITHOUT_BODIES = 100;

double resolution_block_reynolds(const Plan *plan, const Plan *block)
{
    return fmax(plan->units.speed, plan->scales.throat_speed) * block->domain.spacing /
           plan->scales.viscosity;
}

/* The mean speed of the flow through a duct, if an inlet gives it. */
static double duct_speed(const Plan *plan)
{
    return plan->scales.throat_speed > 0 ? plan->scales.throat_speed : plan->units.speed;
}

/* Developed flow has a momentum coefficient of 1.33 in a pipe, and 1.43 in a triangular duct. */
static bool has_jet(const Plan *plan)
{
    bool any = false;
    for (int face = 0; face < FACES; face++)
        any |= plan->faces[face].momentum_coefficient > 1.5;
    return any;
}

/* A duct is plain if its narrowest section is nearly its mean one, and no jet enters it. A sharp
 * bend in such a duct stays stable while the mean speed's cell Reynolds number is that of a flow
 * without bodies. */
double resolution_laminar_reynolds(const Plan *plan)
{
    const double mean_area = plan->solids.fluid_volume / plan->passage.length;
    const double per_cell = duct_speed(plan) * plan->domain.spacing / plan->scales.viscosity;
    const double reynolds = per_cell * passage_hydraulic_diameter(plan);
    const bool plain = plan->passage.throat > 0.9 * mean_area && !has_jet(plan) &&
                       !scene_has_obstacle(&plan->solids.scene) &&
                       !physics_sliding_faces(&plan->lattice.physics);
    return plain && per_cell <= MAX_WITHOUT_BODIES && reynolds < MAX_LAMINAR_REYNOLDS ? reynolds
                                                                                      : NAN;
}

static double block_limit(const Plan *plan, const Plan *block)
{
    const bool sliding = physics_sliding_faces(&block->lattice.physics);
    const bool bodies = plan->block_count > 1 ? block->solids.has_walls : plan->solids.scene.count;
    if (plan->lattice.scheme == SCHEME_POPULATIONS)
        return sliding ? 10 : 20;
    if (!isnan(resolution_laminar_reynolds(plan)))
        return INFINITY;
    return sliding ? 20 : bodies || has_jet(plan) ? 50 : MAX_WITHOUT_BODIES;
}

static double block_excess(const Plan *plan, const Plan *block)
{
    return resolution_block_reynolds(plan, block) / block_limit(plan, block);
}

static const Plan *worst_block(const Plan *plan)
{
    const Plan *worst = plan;
    for (int i = 1; i < plan->block_count; i++)
        worst = block_excess(plan, plan->blocks[i]) > block_excess(plan, worst) ? plan->blocks[i]
                                                                                : worst;
    return worst;
}

double resolution_cell_reynolds(const Plan *plan)
{
    return resolution_block_reynolds(plan, worst_block(plan));
}

double resolution_limit(const Plan *plan)
{
    return block_limit(plan, worst_block(plan));
}

int resolution_resolved_level(const Plan *plan)
{
    int level = 0;
    for (int i = 0; i < plan->block_count; i++)
        if (block_excess(plan, plan->blocks[i]) > 1)
            level = plan_nesting(plan->blocks[i])->level + 1;
    return level;
}

/* The Reynolds number that the pressures and the body force would give Poiseuille's flow through a
 * face, in a pipe with the passage's length and hydraulic diameter. */
static double poiseuille_reynolds(const Plan *plan, int face)
{
    const FlowScales *scales = &plan->scales;
    const FluidOptions *fluid = &plan->options->fluid;
    const double spacing = plan->domain.spacing;
    double drive = (scales->highest_pressure - scales->lowest_pressure) /
                   (fluid->density * plan->passage.length * spacing);
    if (plan->lattice.physics.pressure_faces & 1U << (face ^ 1))
        drive += fabs(fluid->acceleration[face / 2]);
    return drive * pow(passage_hydraulic_diameter(plan) * spacing, 3) /
           (32 * scales->viscosity * scales->viscosity);
}

bool resolution_needs_plug(const Plan *plan, int face)
{
    const StepPhysics *physics = &plan->lattice.physics;
    const Face *own = &plan->faces[face];
    const bool has_other_end = physics->pressure_faces & ~(1U << face) || plan->openings.outlets;
    return physics->pressure_faces & 1U << face && !own->guarded && !own->options->has_guard &&
           has_other_end && physics->smagorinsky > 0 &&
           poiseuille_reynolds(plan, face) > TURBULENT_REYNOLDS;
}

/* With 3/16, inflow through a pressure face diverges from a cell Reynolds number of about 10, and
 * the magic that holds falls with that number's square. In LES the eddy viscosity takes over. */
double resolution_stable_magic(const Plan *plan)
{
    const double reynolds = resolution_cell_reynolds(plan), exact = 3.0 / 16;
    const double most =
        physics_open_faces(&plan->lattice.physics) || openings_are_open(&plan->openings)
            ? 5
            : resolution_limit(plan);
    if (reynolds <= most)
        return exact;
    return fmax(exact / exp2(ceil(2 * log2(reynolds / 5))), exact / 1024);
}

bool resolution_exceeds_collision(const Plan *plan)
{
    return plan->lattice.scheme == SCHEME_POPULATIONS &&
           resolution_cell_reynolds(plan) > 2 * resolution_limit(plan);
}
