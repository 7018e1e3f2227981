/* Bounce-back, link by link, at velocity faces and at the walls that are tapered or whose stress is
 * filtered. The bulk update or the wall model handles every other wall of the box. */
#include "lbm3d/boundary/boundary_set.h"

static Error *find_sets(const BoundaryRule *rule, Boundary *boundary)
{
    const StepPhysics *physics = &boundary->lattice->stored_physics;
    const unsigned walls =
        physics->wall_model ? 0 : physics->filtered_faces | physics->tapered_faces;
    for (int face = 0; face < FACES; face++)
        if ((physics->velocity_faces | walls) & 1U << face)
            boundary_add_face_set(boundary, rule, face, boundary_face_cells(boundary, face));
    return NULL;
}

/* To the bulk update a uniform inlet is a moving wall, which is right but near walls and bodies. A
 * factor can turn an inlet into an outlet from one step to the next. */
static void queue(const BoundarySet *set, BoundaryArgs *args, Stream stream)
{
    const StepPhysics *physics = &args->step.physics;
    const int face = set->face;
    const bool uniform_inlet = physics->uniform_faces & 1U << face &&
                               face_sign(face) * physics->wall_velocity[face][face / 2] <= 0;
    args->edges_only = uniform_inlet || physics->wall_faces & 1U << face;
    boundary_set_kernels(set)->gather_step(set->cells, args, stream);
}

const BoundaryRule FACE_BOUNCE_BACK_RULE = {PHASE_BOUNDARY, find_sets, queue};
