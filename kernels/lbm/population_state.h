/* The population scheme of state.h: a cell stores its nineteen populations, as offsets from their
 * rest weights. */
#pragma once

#include "kernels/lbm/trt.h"

enum { STATE_NUMBERS = POPULATIONS, STATE_FLUID_NUMBERS = POPULATIONS, STATE_DISCARDS = false };

/* Gives the populations that a state sends, which in this scheme are the state itself. */
KERNEL_INLINE void state_populations(const real state[POPULATIONS], real f[POPULATIONS])
{
    UNROLL
    for (int link = 0; link < POPULATIONS; link++)
        f[link] = state[link];
}

/* Gives the ten moments of a state's populations, as moments.h defines those of a state. */
KERNEL_INLINE void state_moments(const real state[POPULATIONS], real moments[MOMENTS])
{
    real sums[MOMENTS], *u = moments + M_X;
    sums_of(state, sums);
    sums_motion(sums, u, moments + M_XX);
    moments[M_RHO] = sums[M_RHO];
    UNROLL
    for (int a = 0; a < 3; a++) /* with the trace */
        moments[M_XX + a] =
            (sums[M_XX + a] - sums[M_RHO] * REAL(1.0 / 3)) / (1 + sums[M_RHO]) - u[a] * u[a];
}

/* Gives the populations that have these moments and no higher ones:
 *
 *   f = w (rho - 1 + 3 rho c.u + 9/2 rho (c c - I/3) : (u u + s))
 *
 * Without a stress s, this is the equilibrium of trt.h. */
KERNEL_INLINE void state_from_moments(const real moments[MOMENTS], real state[POPULATIONS])
{
    const real rho = 1 + moments[M_RHO], *u = moments + M_X;
    real normal[3], shear[3];
    UNROLL
    for (int a = 0; a < 3; a++) {
        normal[a] = moments[M_XX + a] + u[a] * u[a];
        shear[a] = moments[M_XY + a] + u[plane_first_axis(a)] * u[plane_second_axis(a)];
    }
    UNROLL
    for (int link = 0; link < POPULATIONS; link++) {
        real motion = link == REST ? 0 : 3 * link_dot(link, u);
        UNROLL
        for (int a = 0; a < 3; a++) {
            const int corner = link_velocity(link, plane_first_axis(a)) *
                               link_velocity(link, plane_second_axis(a));
            motion += (link_velocity(link, a) ? 3 : REAL(-1.5)) * normal[a];
            if (corner)
                motion += 9 * REAL(corner) * shear[a];
        }
        state[link] = REAL(link_weight(link)) * (moments[M_RHO] + rho * motion);
    }
}

/* Changes a state's ten moments to `moments`, and keeps its higher ones. */
KERNEL_INLINE void state_amend(real state[POPULATIONS], const real moments[MOMENTS])
{
    real present[MOMENTS], before[POPULATIONS], after[POPULATIONS];
    state_moments(state, present);
    state_from_moments(present, before);
    state_from_moments(moments, after);
    UNROLL
    for (int link = 0; link < POPULATIONS; link++)
        state[link] += after[link] - before[link];
}

/* Turns a state into its mirror image in a plane across the axis `normal`. */
KERNEL_INLINE void state_mirror(real state[POPULATIONS], int normal)
{
    real f[POPULATIONS];
    state_populations(state, f);
    UNROLL
    for (int link = 0; link < LINKS; link++)
        state[link] = normal == 0   ? f[link_mirrored(link, 0)]
                      : normal == 1 ? f[link_mirrored(link, 1)]
                                    : f[link_mirrored(link, 2)];
}

/* Gives the next state from the arriving populations f, by the TRT or BGK collision. */
KERNEL_INLINE void state_collide(const Collision *collision, const real f[POPULATIONS],
                                 real state[POPULATIONS])
{
    real fluid[FLUID_MOMENTS];
    state_populations(f, state);
    trt_collide(collision, collision->eddy > 0, state, fluid);
}
