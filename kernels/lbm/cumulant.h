/* The cumulant collision, with every rate but that of shear set to one. */
#pragma once

#include "kernels/lbm/moments.h"

typedef struct {
    real keep; /* 1 - 1/tau: the share of the shear stress that survives */
    real acceleration[3];
} Collision;

KERNEL_INLINE Collision collision_from(const StepPhysics *physics)
{
    const double *a = physics->acceleration;
    const Collision collision = {REAL(1 - 1 / physics->tau), {REAL(a[0]), REAL(a[1]), REAL(a[2])}};
    return collision;
}

/* Turns a cell's sums into its next state. The force shifts the velocity and leaves the cumulants
 * alone. The fluid's velocity is the one half-way through that shift, which makes the force
 * second-order accurate. */
KERNEL_INLINE void cumulant_collide(const Collision *collision, const real sums[MOMENTS],
                                    real state[MOMENTS])
{
    const real inverse_rho = 1 / (1 + sums[M_RHO]);
    real u[3], normal[3];
    UNROLL
    for (int a = 0; a < 3; a++) {
        u[a] = sums[M_X + a] * inverse_rho;
        normal[a] = sums[M_XX + a] * inverse_rho - u[a] * u[a];
    }
    const real mean_normal = (normal[0] + normal[1] + normal[2]) * REAL(1.0 / 3);

    state[M_RHO] = sums[M_RHO];
    UNROLL
    for (int a = 0; a < 3; a++) {
        state[M_X + a] = u[a] + collision->acceleration[a];
        state[M_XX + a] = collision->keep * (normal[a] - mean_normal);
    }
    UNROLL
    for (int plane = 0; plane < 3; plane++) {
        const real uu = u[plane_first_axis(plane)] * u[plane_second_axis(plane)];
        state[M_XY + plane] = collision->keep * (sums[M_XY + plane] * inverse_rho - uu);
    }
}
