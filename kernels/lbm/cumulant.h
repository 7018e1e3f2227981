/* The cumulant collision, with every rate but that of shear set to one. */
#pragma once

#include "kernels/lbm/collision.h"

/* Turns a cell's sums into its next state. The force shifts the velocity and leaves the cumulants
 * alone. The fluid's velocity is the one half-way through that shift, which makes the force
 * second-order accurate. */
KERNEL_INLINE void cumulant_collide(const Collision *collision, ViscosityKind viscosity,
                                    const real sums[MOMENTS], real state[MOMENTS])
{
    real u[3], *stress = state + M_XX;
    sums_motion(sums, u, stress);
    state[M_RHO] = sums[M_RHO];
    UNROLL
    for (int a = 0; a < 3; a++)
        state[M_X + a] = u[a] + collision->acceleration[a];
    const real keep = collision_keep(collision, viscosity, stress);
    UNROLL
    for (int k = 0; k < 6; k++)
        stress[k] *= keep;
}
