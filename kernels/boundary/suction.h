/* Cells from which a velocity face or an inlet sucks fluid. Bounce-back lets the fluid's mass out,
 * but none of what the fluid carries, so these cells need two rules to stay stable. */
#pragma once

#include "kernels/boundary/links.h"

/* The largest speed at which fluid is sucked from a site, or zero. */
KERNEL_INLINE double site_suction(const Site *site)
{
    double speed = 0;
    for (int face = 0; face < FACES; face++)
        if (site->faces & site->args->step.physics.velocity_faces & 1U << face)
            speed = fmax(speed,
                         face_sign(face) * face_velocity(site->args, face, site->cell, face / 2));
    if (site->opening_cell) {
        const OpeningCell *cell = site_opening(site);
        speed = fmax(speed, -cell->speed * site->args->openings[cell->opening].amplitude);
    }
    return speed;
}

/* Moves the momentum of the arrivals f a share of the way back to the last step's. That changes no
 * steady flow, and damps the staggered momentum, which changes its sign from cell to cell and from
 * step to step. Collisions and bounce-back both conserve it, so it would pile up here. */
KERNEL_INLINE void filter_momentum(const StepPhysics *physics, real share,
                                   const real leaving[POPULATIONS], real f[POPULATIONS])
{
    real last[MOMENTS], next[MOMENTS], change[3];
    sums_of(leaving, last);
    sums_of(f, next);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        change[axis] =
            share * (last[M_X + axis] - REAL(physics->acceleration[axis]) - next[M_X + axis]);
    UNROLL
    for (int link = 0; link < XP_YP; link++)
        f[link] += link_dot(link, change) / 2;
}

/* Filters the arrivals f of a site with suction, and gives any site's relaxation time. The filter
 * takes the staggered momentum away faster than the fluid brings it. The fluid adjusts to the
 * suction within a layer of thickness viscosity / speed. A layer thinner than a cell is unstable,
 * so the site gets the viscosity that makes it one cell thick. */
KERNEL_INLINE double site_stabilise_suction(const Site *site, const real leaving[POPULATIONS],
                                            real f[POPULATIONS])
{
    const StepPhysics *physics = &site->args->step.physics;
    const double speed = site_suction(site);
    if (speed > 0)
        filter_momentum(physics, REAL(2 * speed), leaving, f);
    return fmax(physics->tau, 0.5 + 3 * speed);
}
