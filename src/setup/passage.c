#include "lbm3d/setup/passage.h"

#include <math.h>

double passage_hydraulic_diameter(const Plan *plan)
{
    return 4 * plan->solids.fluid_cells / plan_wetted_area(plan);
}

/* Collective. Counts the fluid cells of each slice across an axis. The caller frees the array. */
static double *slice_areas(const Plan *plan, int axis)
{
    const Voxels *voxels = plan->lattice.voxels;
    const int slices = plan->domain.cells[axis];
    double *areas = g_new0(double, slices);
    const uint16_t *body = voxels->body;
    int cell[3];
    for (cell[2] = 0; cell[2] < voxels->box.cells[2]; cell[2]++)
        for (cell[1] = 0; cell[1] < voxels->box.cells[1]; cell[1]++)
            for (cell[0] = 0; cell[0] < voxels->box.cells[0]; cell[0]++)
                areas[voxels->box.first[axis] + cell[axis]] += !*body++;
    world_sum(plan_world(plan), areas, slices);
    return areas;
}

/* Between two opposite faces all the flow passes every slice. A narrow slice lowers the pitch as a
 * Helmholtz resonator's neck does: the length is the root of the volume times the sum of 1 / area.
 */
static void measure_slices(const Plan *plan, int axis, Passage *passage)
{
    g_autofree double *areas = slice_areas(plan, axis);
    double inertia = 0;
    for (int slice = 0; slice < plan->domain.cells[axis]; slice++) {
        if (areas[slice] == 0) /* the inlet is sealed off, which the plan warns of */
            return;
        inertia += 1 / areas[slice];
    }
    for (int slice = 0; slice < plan->domain.cells[axis]; slice++)
        passage->throat = fmin(passage->throat, areas[slice]);
    passage->length = fmax(passage->length, sqrt(plan->solids.fluid_cells * inertia));
}

/* The length of a winding duct: that of the round pipe, or in a plane case the channel, with the
 * fluid's volume and wetted area. Pores would make that too long, and a plenum would make the
 * volume over the opening's area too long, so the lesser counts. */
static double winding_length(const Plan *plan, double opening)
{
    const int *cells = plan->domain.cells;
    const double wetted = plan_wetted_area(plan), volume = plan->solids.fluid_cells;
    const bool plane = cells[0] == 1 || cells[1] == 1 || cells[2] == 1;
    return fmin(plane ? wetted / 2 : wetted * wetted / (4 * G_PI * volume), volume / opening);
}

Passage passage_measure(const Plan *plan)
{
    const StepPhysics *physics = &plan->lattice.physics;
    Passage passage = {0};
    unsigned ends = 0;
    double inlets = 0, outlets = 0;
    for (int index = 0; index < FACES; index++) {
        const Face *face = &plan->faces[index];
        if (face->inflow == 0 && !(physics->pressure_faces & 1U << index))
            continue;
        ends |= 1U << index;
        *(face->inflow > 0 ? &inlets : &outlets) += face->fluid_cells;
        const int side = plan->domain.cells[index / 2];
        passage.length = fmax(passage.length, side);
    }
    if (!ends || plan->coarse)
        return passage;
    passage.throat = inlets > 0 && outlets > 0 ? fmin(inlets, outlets) : inlets + outlets;
    passage.length = fmax(passage.length, winding_length(plan, passage.throat));
    if (plan->lattice.voxels && ends == 3U << first_face(ends) / 2 * 2)
        measure_slices(plan, first_face(ends) / 2, &passage);
    return passage;
}
