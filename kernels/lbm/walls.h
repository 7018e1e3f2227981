/* Walls on the faces of the box, by half-way bounce-back. */
#pragma once

#include "kernels/lbm/moments.h"

/* What a wall adds to the population that it sends back along a link: -6 w (c . u). The term uses
 * the reference density and not the cell's, so that a closed box keeps its mass. */
KERNEL_INLINE real link_wall_push(int link, const double wall_velocity[3])
{
    double along = 0;
    for (int axis = 0; axis < 3; axis++)
        along += link_velocity(link, axis) * wall_velocity[axis];
    return REAL(-6 * along) * REAL(link_weight(link));
}

typedef struct {
    /* The mask of the faces with bounce-back. For what a velocity face needs beyond that, see
     * src/boundary/face_bounce_back.c. */
    unsigned faces;
    unsigned sliding;
    real push[FACES][LINKS];
} Walls;

/* Works out what each bounce-back face adds along each link. */
KERNEL_INLINE Walls walls_from(const StepPhysics *physics)
{
    Walls walls;
    walls.faces = physics_reflecting_faces(physics);
    walls.sliding = physics_sliding_faces(physics) | physics->uniform_faces;
    for (int face = 0; face < FACES; face++)
        for (int link = 0; link < LINKS; link++)
            walls.push[face][link] = link_wall_push(link, physics->wall_velocity[face]);
    return walls;
}

/* What one wall does to each population that meets it: it returns share * f + push. */
typedef struct {
    real share[LINKS], push[LINKS];
} Reflection;

/* How the wall on `face` bounces back a cell's populations. `touched` is the mask of all the walls
 * beside the cell. The edge between two walls is at rest, and each returns half of a link into
 * it. */
KERNEL_INLINE Reflection wall_reflection(const Walls *walls, int face, unsigned touched)
{
    Reflection reflection;
    UNROLL
    for (int link = 0; link < LINKS; link++) {
        const bool edge = touched & link_faces(link) & ~(1U << face);
        reflection.share[link] = edge ? REAL(0.5) : 1;
        reflection.push[link] = edge ? 0 : walls->push[face][link];
    }
    return reflection;
}

/* Adds to a cell's sums what the wall on `face` returns of its populations f. The ghost cells
 * behind a wall hold zeros, so nothing else arrives on those links. */
KERNEL_INLINE void wall_reflect(const Reflection *reflection, int face, const real f[POPULATIONS],
                                real sums[MOMENTS])
{
    UNROLL
    for (int link = 0; link < LINKS; link++)
        if (link_faces(link) & 1U << face)
            sums_add(sums, link_opposite(link),
                     reflection->share[link] * f[link] + reflection->push[link]);
}
