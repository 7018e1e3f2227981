#include "lbm3d/setup/walls.h"
#include "lbm3d/setup/blocks.h"
#include "lbm3d/setup/resolution.h"
#include "lbm3d/setup/scalars.h"
#include "lbm3d/setup/sections.h"
#include "lbm3d/setup/wind.h"

#include "kernels/boundary/wall_law.h"

/* In cells. The roughness elements, some ten times as high, would reach far above the sample. */
static const double MAX_ROUGHNESS = 1;

/* The roughness of each face and then of each body. The caller frees *key, if it asks for one. */
static double roughness_of(const FlowOptions *options, int wall, char **key)
{
    if (key)
        *key = wall < FACES ? g_strdup_printf("boundaries.%s.roughness", face_name(wall))
                            : g_strdup_printf("geometry.[%d].roughness", wall - FACES);
    return wall < FACES ? options->faces[wall].roughness
                        : options->geometry.bodies[wall - FACES].roughness;
}

bool walls_are_rough(const FlowOptions *options)
{
    bool rough = false;
    for (int wall = 0; wall < FACES + options->geometry.count; wall++)
        rough |= roughness_of(options, wall, NULL) > 0;
    return rough;
}

/* The spacing of the finest block that may have a wall, which is counted as in roughness_of. */
static double finest_spacing(const Plan *plan, int wall)
{
    int i = plan->block_count - 1;
    while (i > 0 && !(wall < FACES ? plan_reaches(plan->blocks[i], wall)
                                   : plan->blocks[i]->solids.has_walls))
        i--;
    return plan->blocks[i]->domain.spacing;
}

static Error *check_options(const Plan *plan)
{
    const FlowOptions *options = plan->options;
    if (options->solver.wall_model && options->solver.collision != COLLISION_CUMULANT)
        return error_in_setting("solver.wall_model",
                                "works only with the cumulant collision, and solver.collision is "
                                "another; remove one of the two");
    for (int wall = 0; wall < FACES + options->geometry.count; wall++) {
        g_autofree char *key = NULL;
        const double roughness = roughness_of(options, wall, &key);
        if (roughness > 0 && !options->solver.wall_model)
            return error_in_setting(key, "needs the wall model, and so the cumulant collision; "
                                         "remove it, or solver.wall_model and solver.collision");
        if (roughness > MAX_ROUGHNESS * finest_spacing(plan, wall))
            return error_in_setting(
                key,
                "is more than a cell, %g. It is the length z0, about a tenth of "
                "an obstacle's height; give such large obstacles as geometry",
                finest_spacing(plan, wall));
    }
    return NULL;
}

static float inlet_slip(const Plan *plan, const Plan *block)
{
    double speed = 0;
    for (int face = 0; face < FACES; face++)
        speed = fmax(speed, plan->faces[face].fastest);
    return wall_law_share(
        (float)(speed * WALL_SAMPLE_HEIGHT * block->domain.spacing / plan->scales.viscosity));
}

static bool spans_box(const Plan *plan, const Body *body, int axis)
{
    return body->max[axis] - body->min[axis] >
           domain_side(&plan->domain, axis) - plan->domain.spacing;
}

/* Whether the fluid lies within a body. An image's bounds say nothing of that. */
static bool encloses_the_flow(const Plan *plan, const Body *body)
{
    return body->options->invert || (!body->image && spans_box(plan, body, 0) &&
                                     spans_box(plan, body, 1) && spans_box(plan, body, 2));
}

/* Marks the resting walls that confine a flow which slips. A box's only wall is a floor. */
static void mark_ducts(const Plan *plan, Plan *block)
{
    const StepPhysics *box = &plan->lattice.physics;
    if (box->wall_faces & (box->wall_faces - 1))
        block->lattice.duct_faces =
            box->wall_faces & ~physics_sliding_faces(box) & ~plan_nesting(block)->interfaces;
    Scene *scene = &block->solids.scene;
    for (int i = 0; i < scene->count; i++) {
        const BodyOptions *options = scene->bodies[i].options;
        scene->bodies[i].is_duct = encloses_the_flow(plan, &plan->solids.scene.bodies[i]) &&
                                   !body_moves(options) && options->boundary_layer != LAYER_LAMINAR;
    }
}

/* A level that resolves the flow resolves its smooth walls too. */
static Error *plan_block_walls(Plan *plan, Plan *block)
{
    const FlowOptions *options = plan->options;
    const int64_t resolved = options->solver.resolved_level;
    LatticeOptions *lattice = &block->lattice;
    Solids *solids = &block->solids;
    bool sampled = lattice->physics.wall_model =
        options->solver.wall_model &&
        (!resolved || plan_nesting(block)->level < resolved || walls_are_rough(options));
    const double sample_reynolds = WALL_SAMPLE_HEIGHT * resolution_block_reynolds(plan, block);
    lattice->walls_slip = lattice->physics.wall_model &&
                          (walls_are_rough(options) || wall_law_share((float)sample_reynolds) > 0);
    if (lattice->walls_slip)
        mark_ducts(plan, block);
    for (int face = 0; face < FACES; face++)
        lattice->roughness[face] = block->faces[face].options->roughness / block->domain.spacing;
    lattice->physics.inlet_slip = lattice->physics.wall_model ? inlet_slip(plan, block) : 0;
    for (int body = 0; body < solids->scene.count; body++)
        sampled |= !solids->scene.bodies[body].image;
    if (!lattice->voxels || !(sampled || scalars_count(options)))
        return NULL;
    lattice->sampled_scene = sampled ? &solids->scene : NULL;
    plan->wall_cells += sampled ? solids->voxels.cuts->len : 0;
    return voxels_find_normals(&solids->scene, &solids->voxels);
}

Error *plan_walls(Plan *plan)
{
    TRY(check_options(plan));
    blocks_inherit(plan);
    for (int i = 0; i < plan->block_count; i++)
        TRY(world_agree(plan_world(plan), plan_block_walls(plan, plan->blocks[i])));
    world_sum(plan_world(plan), &plan->wall_cells, 1);
    sections_meet_walls(plan);
    plan_wind(plan);
    return NULL;
}

/* The axis along which the most fluid is driven; negative if none is. */
static int stream_axis(const Plan *plan)
{
    int axis = -1;
    double most = 0;
    for (int face = 0; face < FACES; face++)
        if (fabs(plan->faces[face].inflow) > most) {
            most = fabs(plan->faces[face].inflow);
            axis = face / 2;
        }
    return axis;
}

/* A body that spans the box along the stream, or without a stream along two axes, is a wall. */
double walls_body_length(const Plan *plan, int index)
{
    const Body *body = &plan->solids.scene.bodies[index];
    const int along = stream_axis(plan);
    double length = 0;
    int spanned = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double extent = body->max[axis] - body->min[axis];
        const bool spans = spans_box(plan, body, axis);
        spanned += !spans ? 0 : along < 0 ? 1 : 2 * (axis == along);
        length = !spans && (along < 0 || axis == along) ? fmax(length, extent) : length;
    }
    if (body->image || body->options->invert || body->options->roughness > 0 || spanned >= 2)
        return INFINITY;
    return length;
}

double walls_body_reynolds(const Plan *plan, int index)
{
    const double length = walls_body_length(plan, index);
    return isinf(length) ? INFINITY : plan->units.speed * length / plan->scales.viscosity;
}
