/* The potential flow round a sphere, and through a pack of them, in a cube of any size. */
#pragma once

#include "problems.h"

static inline void obstacle_sphere(int side, Setup *setup)
{
    BodyOptions *ball = g_new(BodyOptions, 1);
    *ball = (BodyOptions){
        .type = BODY_SPHERE, .center = {0.4 * side, 0.5 * side, 0.5 * side}, .radius = side / 8.0};
    *setup = (Setup){{side, side, side}, "cfcccc", .geometry = {ball, 1}};
}

/* Spheres that overlap at random leave exp(-their volume / the box's) of a periodic box free. */
static inline void obstacle_pack(int side, double radius, double porosity, Setup *setup)
{
    const int count = (int)(-log(porosity) * pow(side / radius, 3) * 3 / (4 * G_PI));
    BodyOptions *spheres = g_new(BodyOptions, count);
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int i = 0; i < count; i++) {
        spheres[i] = (BodyOptions){.type = BODY_SPHERE, .radius = radius, .wrap = true};
        for (int axis = 0; axis < 3; axis++)
            spheres[i].center[axis] = g_rand_double(random) * side;
    }
    *setup = (Setup){{side, side, side}, "pppppp", .geometry = {spheres, count}};
}

static inline void obstacle_clear(Setup *setup)
{
    g_free(setup->geometry.bodies);
}

typedef Setup Obstacle;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Obstacle, obstacle_clear)

/* What a stream of unit speed along x brings into a cell. */
static inline double stream_inflow(const Problem *problem, const int cell[3])
{
    const unsigned open = problem_face_masks(problem, cell);
    return (open >> X_MIN & 1) - (double)(open >> X_MAX & 1);
}
