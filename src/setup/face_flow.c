#include "face_flow.h"

#include "lbm3d/lbm/duct_walls.h"

#include "kernels/boundary/inlet_edge.h"

/* Flows are summed in whole parts of the fastest speed, and their remainders in whole parts of a
 * part, so any split gives the same sum. */
static const double PARTS = 0x1p30;

double face_flow_unit(const FaceLayer *layer)
{
    return layer->plan->faces[layer->face].fastest / layer->plan->units.scale.velocity;
}

/* The velocity across the face, beside a cell of layer->padded. */
static const double *flow_at(const FaceLayer *layer, const int cell[3])
{
    return layer->values + 3 * box_index(&layer->padded, cell) + layer->face / 2;
}

double face_flow_wall(const FaceLayer *layer, const int cell[3], int link)
{
    const StepPhysics *physics = &layer->plan->lattice.physics;
    const unsigned walls = link_faces(link) & face_layer_sides(layer, cell) & physics->wall_faces;
    if (face_layer_cut(layer, cell, link) >= 0)
        return face_layer_cut(layer, cell, link);
    return link < XP_YP && walls & ~physics_sliding_faces(physics) ? 0.5 : -1;
}

static double cell_flow(const FaceLayer *layer, const int cell[3], FlowKind kind)
{
    const double own = kind == LINK_SPEED ? fabs(*flow_at(layer, cell)) : *flow_at(layer, cell);
    const LatticeOptions *lattice = &layer->plan->lattice;
    const double slipping = lattice->physics.inlet_slip * own;
    if (kind == CELL_FLOW || kind == OVERHANG_FLOW)
        return kind == CELL_FLOW ? own : slipping * duct_overhang(lattice, cell);
    double flow = own + slipping * duct_end_area(lattice, cell, layer->face / 2);
    for (int link = 0; link < XP_YP; link++) {
        const double behind = face_flow_wall(layer, cell, link_opposite(link));
        if (link_velocity(link, layer->face / 2))
            continue;
        if (face_flow_wall(layer, cell, link) >= 0) {
            flow -= own / 6;
        } else if (behind >= 0) {
            const int ahead[3] = {cell[0] + link_velocity(link, 0),
                                  cell[1] + link_velocity(link, 1),
                                  cell[2] + link_velocity(link, 2)};
            const double next = *flow_at(layer, ahead);
            flow += (inflow_away_from_wall(own, kind == LINK_SPEED ? fabs(next) : next, behind,
                                           lattice->physics.inlet_slip) -
                     own) /
                    6;
        }
    }
    return flow;
}

double face_flow_total(const FaceLayer *layer, FlowKind kind)
{
    uint64_t coarse = 0, fine = 0;
    int cell[3];
    for (int64_t i = 0; i < (int64_t)box_volume(&layer->own); i++) {
        if (!face_layer_fluid_cell(layer, i, cell) || !nesting_owns(&layer->plan->split, cell))
            continue;
        const double parts = cell_flow(layer, cell, kind) / face_flow_unit(layer) * PARTS;
        coarse += (uint64_t)llround(parts);
        fine += (uint64_t)llround((parts - round(parts)) * PARTS);
    }
    world_sum_code(plan_world(layer->plan), &coarse);
    world_sum_code(plan_world(layer->plan), &fine);
    return ((double)(int64_t)coarse + (double)(int64_t)fine / PARTS) / PARTS *
           nesting_area_share(plan_nesting(layer->plan), layer->face / 2);
}
