#include "lbm3d/simulation/moving_bodies.h"
#include "lbm3d/setup/poses.h"

#include <math.h>

/* The caller frees the array. */
static MotionSpec *list_specs(const Plan *plan, int block)
{
    MotionSpec *specs = g_new0(MotionSpec, plan->moving.count + 1);
    for (int i = 0; i < plan->moving.count; i++) {
        const MovingBody *moving = &plan->moving.all[i];
        specs[i].body = moving->kinematics.body;
        for (int axis = 0; axis < 3 && !moving->sweeps; axis++) {
            specs[i].centre[axis] =
                domain_to_cells(&plan->blocks[block]->domain, axis, moving->centre[axis]);
            specs[i].axis[axis] = moving->kinematics.axis[axis];
        }
        if (!moving->sweeps || moving->block != block)
            continue;
        specs[i].swept = pose_swept_body(plan, i);
        specs[i].index_bytes = moving_shape_index_bytes(&moving->shape);
        specs[i].node_bytes = (size_t)moving->shape.stored_bricks * BRICK_NODES;
        specs[i].thin_bytes =
            moving->shape.distances.thin ? specs[i].node_bytes * sizeof(ThinNode) : 0;
    }
    return specs;
}

double moving_bodies_bytes(const Plan *plan, int block)
{
    g_autofree MotionSpec *specs = list_specs(plan, block);
    return motion_set_bytes(&plan->blocks[block]->lattice, specs, plan->moving.count);
}

Error *moving_bodies_attach(const Plan *plan, int block, Boundary *boundary)
{
    g_autofree MotionSpec *specs = list_specs(plan, block);
    return plan->moving.count ? motion_set_create(boundary->lattice, boundary->cuts, specs,
                                                  plan->moving.count, &boundary->motions)
                              : NULL;
}

/* The time of a block's step number `index` after the flow's `step`. Populations meet a wall
 * half-way through a step, and a body that sweeps acts at its end. */
static double time_of_step(const Plan *plan, const Plan *block, const MovingBody *moving,
                           int64_t step, int index)
{
    return ((double)plan_tick(plan, step) +
            ldexp(index + (moving->sweeps ? 1 : 0.5), -plan_nesting(block)->level)) *
           plan->units.time_step;
}

Error *moving_bodies_prepare(const Plan *plan, const Plan *block, const MotionSet *set,
                             int64_t step, int *steps)
{
    if (set->count == 0)
        return NULL;
    *steps = MIN(*steps, MOTION_MAX_STEPS >> plan_depth(plan));
    const int own_steps = *steps << plan_nesting(block)->level;
    g_autofree Pose *poses = g_new0(Pose, (size_t)own_steps * (size_t)set->count);
    for (int i = 0; i < set->count; i++) {
        const MovingBody *moving = &plan->moving.all[i];
        for (int index = 0;
             index < own_steps && (!moving->sweeps || plan->blocks[moving->block] == block);
             index++) {
            Pose *pose = &poses[index * set->count + i];
            Movement movement;
            TRY(pose_movement(plan, moving, time_of_step(plan, block, moving, step, index),
                              &movement));
            *pose = pose_of(block, moving, &movement);
            pose->imbalance =
                (float)(set->imbalances[i] * movement.angle.rate * block->units.time_step);
        }
    }
    return world_agree(plan_world(plan), motion_set_upload(set, poses, own_steps));
}

Error *moving_bodies_next_movement(const Plan *plan, int index, int64_t step, Movement *movement)
{
    const MovingBody *moving = &plan->moving.all[index];
    return pose_movement(
        plan, moving, time_of_step(plan, plan->blocks[moving->block], moving, step, 0), movement);
}
