#include "face_flow.h"

#include "lbm3d/setup/drives.h"
#include "lbm3d/setup/edges.h"

#include <math.h>

/* A velocity at a wall below this share of the face's fastest counts as rest. */
static const double NEGLIGIBLE = 1e-3;

static double parabola(double ratio)
{
    return (1 - ratio) * (1 - ratio);
}

static double half_cosine(double ratio)
{
    return (1 + cos(G_PI * ratio)) / 2;
}

/* Raises the layer to the formula's velocity at each point where a link of a cell meets a wall. The
 * point lies just within the fluid, since a formula need not hold inside a body. A velocity along
 * the face counts where it runs into the wall, and is tapered as a sliding wall's is. */
static void mark_slip(FaceLayer *layer, Formula *formula, int component, const int cell[3])
{
    const Domain *domain = &layer->plan->domain;
    const int normal = layer->face / 2;
    for (int link = 0; link < LINKS; link++) {
        const bool counts = component == normal ? !link_velocity(link, normal)
                                                : link < XP_YP && link_velocity(link, component);
        const double fraction = counts ? face_flow_wall(layer, cell, link) : -1;
        if (fraction < 0)
            continue;
        LayerBump bump = {.width = INLET_LAYER_CELLS, .shape = parabola};
        if (component != normal)
            bump = (LayerBump){.width = edges_taper_width(domain, component), .shape = half_cosine};
        double position[3];
        for (int axis = 0; axis < 3; axis++) {
            bump.point[axis] = cell[axis] + (1 - 1e-5) * fraction * link_velocity(link, axis);
            position[axis] = domain->origin[axis] + (bump.point[axis] + 0.5) * domain->spacing;
        }
        position[normal] = domain->origin[normal] + layer->face % 2 * domain_side(domain, normal);
        bump.peak = (1 - layer->plan->lattice.physics.inlet_slip) * formula_at(formula, position) /
                    layer->plan->units.scale.velocity;
        if (isfinite(bump.peak) && fabs(bump.peak) > NEGLIGIBLE * face_flow_unit(layer))
            face_layer_raise(layer, &bump);
    }
}

/* Collective. Takes the slip at the walls out of one component of a face's velocity, and returns
 * whether it had any. */
static bool remove_slip(const Plan *plan, int face, int component)
{
    g_auto(FaceLayer) layer = face_layer_new(plan, face);
    g_autoptr(Formula) formula = formula_new(plan->options->faces[face].velocity[component]);
    int cell[3];
    for (int64_t i = 0; i < (int64_t)box_volume(&layer.own); i++)
        if (face_layer_fluid_cell(&layer, i, cell))
            mark_slip(&layer, formula, component, cell);
    const bool slips = face_layer_merge(&layer);
    for (int64_t i = 0; i < (int64_t)box_volume(&layer.padded); i++) {
        box_cell(&layer.padded, i, cell);
        double *value = plan->faces[face].values + 3 * i + component;
        *value -= copysign(fmin(fabs(*value), face_layer_height(&layer, cell, *value < 0)), *value);
    }
    return slips;
}

/* Collective. One kind of a face's flow into the box, in the user's units. */
static double inflow_of(const Plan *plan, int face, FlowKind kind)
{
    double total = 0;
    for (int i = 0; i < plan->block_count && plan->faces[face].fastest > 0; i++)
        if (plan_reaches(plan->blocks[i], face)) {
            g_auto(FaceLayer) layer = face_layer_new(plan->blocks[i], face);
            total += face_flow_total(&layer, kind);
        }
    return -face_sign(face) * total * plan->faces[face].fastest * pow(plan->domain.spacing, 2);
}

/* Collective. Gives what each face's inflow gains between its cells and a duct's walls. Without an
 * outlet the inflows must stay in balance, so all gain one share, or none beside openings. */
static void find_overhangs(const Plan *plan, double gains[FACES])
{
    double gained = 0, passing = 0;
    for (int face = 0; face < FACES; face++) {
        gains[face] = inflow_of(plan, face, OVERHANG_FLOW);
        gained += plan->faces[face].inflow < 0 ? -gains[face] : gains[face];
        passing += fabs(plan->faces[face].inflow);
    }
    const double share = passing > 0 && !openings_are_open(&plan->openings) ? gained / passing : 0;
    for (int face = 0; face < FACES && !drives_have_outlet(plan); face++)
        gains[face] = share * plan->faces[face].inflow;
}

/* The flow that the walls take away is made up in proportion to each cell's speed, and so is the
 * `gain` of the inflow. */
static bool fit_inlet(Plan *plan, int face, double gain)
{
    double missing =
        -face_sign(face) * gain / plan->faces[face].fastest / pow(plan->domain.spacing, 2);
    double speeds = 0;
    plan->faces[face].inflow += gain;
    bool slips = false;
    for (int i = 0; i < plan->block_count; i++) {
        if (!plan_reaches(plan->blocks[i], face))
            continue;
        g_auto(FaceLayer) layer = face_layer_new(plan->blocks[i], face);
        missing += face_flow_total(&layer, CELL_FLOW);
        for (int component = 0; component < 3; component++)
            slips |= remove_slip(plan->blocks[i], face, component);
        missing -= face_flow_total(&layer, LINK_FLOW);
        speeds += face_flow_total(&layer, LINK_SPEED);
    }
    for (int i = 0; i < plan->block_count && speeds > 0; i++) {
        const Box padded = lattice_face_box(&plan->blocks[i]->lattice.layout, face);
        double *values = plan->blocks[i]->faces[face].values;
        for (int64_t k = face / 2; values && k < 3 * (int64_t)box_volume(&padded); k += 3)
            values[k] += missing / speeds * fabs(values[k]);
    }
    return slips;
}

unsigned edges_fit_inlets(Plan *plan)
{
    if (plan->coarse)
        return 0;
    double gains[FACES];
    find_overhangs(plan, gains);
    unsigned layered = 0;
    for (int face = 0; face < FACES; face++)
        if (plan->faces[face].fastest > 0)
            layered |= (unsigned)fit_inlet(plan, face, gains[face]) << face;
    return layered;
}
