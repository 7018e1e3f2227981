/* The moment scheme of state.h: a cell stores its ten moments. */
#pragma once

#include "kernels/lbm/cumulant.h"

enum { STATE_NUMBERS = MOMENTS, STATE_FLUID_NUMBERS = FLUID_MOMENTS };

KERNEL_INLINE void state_populations(const real state[MOMENTS], real f[POPULATIONS])
{
    moments_populations(state, f);
}

KERNEL_INLINE void state_moments(const real state[MOMENTS], real moments[MOMENTS])
{
    moments_load(state, 1, moments);
}

KERNEL_INLINE void state_from_moments(const real moments[MOMENTS], real state[MOMENTS])
{
    moments_store(state, 1, moments);
}

KERNEL_INLINE void state_amend(real state[MOMENTS], const real moments[MOMENTS])
{
    moments_store(state, 1, moments);
}

KERNEL_INLINE void state_mirror(real state[MOMENTS], int normal)
{
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int turned = axis == normal ? M_X + axis : M_YZ - axis; /* a velocity, or a shear */
        state[turned] = -state[turned];
    }
}

KERNEL_INLINE void state_collide(const Collision *collision, const real f[POPULATIONS],
                                 real state[MOMENTS])
{
    real sums[MOMENTS];
    sums_of(f, sums);
    cumulant_collide(collision, collision->eddy > 0, sums, state);
}
