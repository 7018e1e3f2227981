#include "lbm3d/setup/passage.h"
#include "lbm3d/base/vector.h"

#include <math.h>

double passage_hydraulic_diameter(const Plan *plan)
{
    return 4 * plan->solids.fluid_volume / plan_wetted_area(plan);
}

/* Counts this rank's fluid cells that a block owns, in each of its slices across an axis. */
static void count_slices(const Plan *block, int axis, double *counts)
{
    const Voxels *voxels = block->lattice.voxels;
    g_autoptr(GArray) owned = nesting_owned_boxes(&block->split, &voxels->box);
    for (guint i = 0; i < owned->len; i++) {
        const Box *box = &g_array_index(owned, Box, i);
        for (int64_t first = 0; first < (int64_t)box_volume(box); first += box->cells[0]) {
            int cell[3];
            box_cell(box, first, cell);
            const uint16_t *body = voxels->body + box_index(&voxels->box, cell);
            for (int x = 0; x < box->cells[0]; x++, cell[0]++)
                counts[cell[axis]] += !body[x];
        }
    }
}

/* Collective. The fluid's area in each of the finest level's slices across an axis. The caller
 * frees the array. */
static double *slice_areas(const Plan *plan, int axis)
{
    const int slices = plan->domain.cells[axis] << plan_depth(plan);
    double *areas = g_new0(double, slices);
    for (int i = 0; i < plan->block_count; i++) {
        const Plan *block = plan->blocks[i];
        const Nesting *nesting = plan_nesting(block);
        const int shift = plan_depth(plan) - nesting->level;
        g_autofree double *counts = g_new0(double, block->domain.cells[axis]);
        count_slices(block, axis, counts);
        for (int slice = 0; slice < block->domain.cells[axis] << shift; slice++)
            areas[(nesting->first[axis] << shift) + slice] +=
                counts[slice >> shift] * nesting_area_share(nesting, axis);
    }
    world_sum(plan_world(plan), areas, slices);
    return areas;
}

/* Between two opposite faces all the flow passes every slice. A narrow slice lowers the pitch as a
 * Helmholtz resonator's neck does: the length is the root of the volume times the sum of 1 / area.
 */
static void measure_slices(const Plan *plan, int axis, Passage *passage)
{
    g_autofree double *areas = slice_areas(plan, axis);
    const int slices = plan->domain.cells[axis] << plan_depth(plan);
    double inertia = 0;
    for (int slice = 0; slice < slices; slice++) {
        if (areas[slice] == 0) /* the inlet is sealed off, which the plan warns of */
            return;
        inertia += ldexp(1 / areas[slice], -plan_depth(plan));
    }
    for (int slice = 0; slice < slices; slice++)
        passage->throat = fmin(passage->throat, areas[slice]);
    passage->length = fmax(passage->length, sqrt(plan->solids.fluid_volume * inertia));
}

/* The length of a winding duct: that of the round pipe, or in a plane case the channel, with the
 * fluid's volume and wetted area. Pores would make that too long, and a plenum would make the
 * volume over the opening's area too long, so the lesser counts. */
static double winding_length(const Plan *plan, double opening)
{
    const int *cells = plan->domain.cells;
    const double wetted = plan_wetted_area(plan), volume = plan->solids.fluid_volume;
    const bool plane = cells[0] == 1 || cells[1] == 1 || cells[2] == 1;
    return fmin(plane ? wetted / 2 : wetted * wetted / (4 * G_PI * volume), volume / opening);
}

/* The ends of the passage along one axis, in cells: of the inlets, and of the outlets. */
typedef struct {
    double lowest[2], highest[2];
} Ends;

static Ends ends_of_openings(const Openings *openings, int axis)
{
    Ends ends = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int i = 0; i < openings->count; i++) {
        const Opening *opening = &openings->all[i];
        const Cap *cap = &opening->cap;
        const int side = openings->inlets ? opening->kind == OPENING_OUTLET : i > 0;
        const double reach = cap->width / 2 * sqrt(fmax(1 - pow(cap->normal[axis], 2), 0)) + 1;
        if (opening->kind == OPENING_SHUT)
            continue;
        ends.lowest[side] = fmin(ends.lowest[side], cap->center[axis] - reach);
        ends.highest[side] = fmax(ends.highest[side], cap->center[axis] + reach);
    }
    return ends;
}

/* All the flow passes each slice that has the inlets on one side and the outlets on the other. */
static void measure_slices_between(const Plan *plan, int axis, Passage *passage)
{
    const Ends ends = ends_of_openings(&plan->openings, axis);
    const double first = fmin(ends.highest[0], ends.highest[1]),
                 last = fmax(ends.lowest[0], ends.lowest[1]);
    g_autofree double *areas = slice_areas(plan, axis);
    double inertia = 0;
    for (int slice = 0; slice < plan->domain.cells[axis] && isfinite(first); slice++)
        if (slice > first && slice < last && areas[slice] > 0) {
            passage->throat = fmin(passage->throat, areas[slice]);
            inertia += 1 / areas[slice];
        }
    passage->length = fmax(passage->length, sqrt(plan->solids.fluid_volume * inertia));
}

static double widest_gap(const Openings *openings)
{
    double widest = 0;
    for (int i = 0; i < openings->count; i++)
        for (int k = 0; k <= i; k++)
            widest =
                fmax(widest,
                     fmax(vector_distance(openings->all[i].cap.center, openings->all[k].cap.center),
                          openings->all[i].cap.width));
    return widest;
}

/* What the pressure faces carry: the velocity faces' net inflow, as a share of the whole flow. It
 * is negative where they supply a suction, and zero with openings. */
static double share_of_pressure_faces(const Plan *plan)
{
    double in = 0, out = 0;
    for (const Face *face = plan->faces; face < plan->faces + FACES; face++)
        *(face->inflow > 0 ? &in : &out) += fabs(face->inflow);
    return in == out || openings_are_open(&plan->openings) ? 0 : (in - out) / fmax(in, out);
}

Passage passage_measure(const Plan *plan)
{
    const StepPhysics *physics = &plan->lattice.physics;
    Passage passage = {0};
    unsigned ends = 0;
    const double share = share_of_pressure_faces(plan);
    double inlets = 0, outlets = 0, pressure_area = 0;
    for (int index = 0; index < FACES; index++) {
        const Face *face = &plan->faces[index];
        if (face->inflow == 0 && !(physics->pressure_faces & 1U << index))
            continue;
        ends |= 1U << index;
        const bool is_inlet = face->inflow == 0 ? share < 0 : face->inflow > 0;
        *(is_inlet ? &inlets : &outlets) += face->fluid_cells;
        pressure_area += face->inflow == 0 ? face->fluid_cells : 0;
        const int side = plan->domain.cells[index / 2];
        passage.length = fmax(passage.length, side);
    }
    const bool has_openings = openings_are_open(&plan->openings);
    for (const Opening *opening = plan->openings.all;
         opening < plan->openings.all + plan->openings.count; opening++)
        *(opening->kind == OPENING_INLET ? &inlets : &outlets) +=
            opening->kind == OPENING_SHUT ? 0 : opening->cap.area;
    passage.length = fmax(passage.length, has_openings ? widest_gap(&plan->openings) : 0);
    if (!(ends || has_openings) || plan->coarse)
        return passage;
    passage.throat =
        inlets > 0 && outlets > 0 ? fmin(inlets, outlets) : (inlets + outlets) / (ends ? 1 : 2);
    if (pressure_area > 0 && share != 0)
        passage.throat = fmin(passage.throat, pressure_area / fabs(share));
    passage.length = fmax(passage.length, winding_length(plan, passage.throat));
    for (int axis = 0; axis < 3 && !ends; axis++)
        measure_slices_between(plan, axis, &passage);
    if (plan->lattice.voxels && !has_openings && ends == 3U << first_face(ends) / 2 * 2)
        measure_slices(plan, first_face(ends) / 2, &passage);
    return passage;
}
