/* The moment scheme of state.h: a cell stores its ten moments.
 *
 * The stress has no trace after a collision, so its last normal component follows from the other
 * two. A step does not read that component, and a cell beside a body keeps a number of its own
 * there as a trace; see kernels/boundary/wall_leak.h. */
#pragma once

#include "kernels/lbm/cumulant.h"

enum { STATE_NUMBERS = MOMENTS, STATE_FLUID_NUMBERS = FLUID_MOMENTS, STATE_DISCARDS = true };

/* Gives a state's moments: the state itself, without the stress's trace. */
KERNEL_INLINE void state_moments(const real state[MOMENTS], real moments[MOMENTS])
{
    moments_load(state, 1, moments);
    moments[M_ZZ] = -(state[M_XX] + state[M_YY]);
}

/* Gives the populations that a state sends along each link. */
KERNEL_INLINE void state_populations(const real state[MOMENTS], real f[POPULATIONS])
{
    real moments[MOMENTS];
    state_moments(state, moments);
    moments_populations(moments, f);
}

/* Gives the state that has these moments, which in this scheme is a copy. */
KERNEL_INLINE void state_from_moments(const real moments[MOMENTS], real state[MOMENTS])
{
    moments_store(state, 1, moments);
}

/* Replaces a state's moments, which in this scheme are all of it. */
KERNEL_INLINE void state_amend(real state[MOMENTS], const real moments[MOMENTS])
{
    moments_store(state, 1, moments);
}

/* Turns a state into its mirror image in a plane across the axis `normal`. */
KERNEL_INLINE void state_mirror(real state[MOMENTS], int normal)
{
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int turned = axis == normal ? M_X + axis : M_YZ - axis; /* a velocity, or a shear */
        state[turned] = -state[turned];
    }
}

/* Gives the next state from the arriving populations f, by the cumulant collision. */
KERNEL_INLINE void state_collide(const Collision *collision, const real f[POPULATIONS],
                                 real state[MOMENTS])
{
    real sums[MOMENTS];
    sums_of(f, sums);
    cumulant_collide(collision, collision_viscosity(collision), sums, state);
}
