/* Fast diagonalisation. On a box the operator is the sum of one matrix along each axis. With their
 * eigenvectors X, Y and Z, and the eigenvalues l,
 *
 *   inverse = (Z x Y x X) diag(1 / (lx + ly + lz)) (Z x Y x X)^T
 *
 * which is three small products, a scaling, and three more. */
#pragma once

#include "kernels/poisson/arguments.h"

/* Divides a mode by its eigenvalue. The constant mode of a sealed box has an eigenvalue of zero,
 * and is left out. */
KERNEL_INLINE float divide_by_eigenvalue(float value, float eigenvalue)
{
    return eigenvalue > 0 ? value / eigenvalue : 0;
}

/* Replaces the source in `cube` by a plain tile's exact solution. The whole team must call it. */
KERNEL_INLINE void cube_solve(Cube *cube, const LineBasis *const bases[3])
{
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        cube_multiply(cube, &bases[axis]->forward, axis);
    FOR_LANES (lane) {
        const float across =
            bases[0]->eigenvalue[lane % CUBE_SIDE] + bases[1]->eigenvalue[lane / CUBE_SIDE];
        UNROLL
        for (int z = 0; z < CUBE_SIDE; z++) {
            float *mode = &cube->at[cube_place(lane, 2, z)];
            *mode = divide_by_eigenvalue(*mode, across + bases[2]->eigenvalue[z]);
        }
    }
    UNROLL
    for (int axis = 2; axis >= 0; axis--)
        cube_multiply(cube, &bases[axis]->backward, axis);
}
