/* Batched small matrix products. A team of threads holds a cube of numbers in shared memory, and
 * multiplies every line along one axis by the same matrix. */
#pragma once

#include "kernels/primitives/portable.h"

enum { CUBE_SIDE = 8, CUBE_LANES = CUBE_SIDE * CUBE_SIDE, CUBE_CELLS = CUBE_LANES * CUBE_SIDE };

/* One phase of a team's work, which begins when all of its lanes have finished the last. On a GPU a
 * lane is a thread of the block. */
#ifdef __CUDA_ARCH__
#define FOR_LANES(lane) for (int lane = (__syncthreads(), threadIdx.x), once = 1; once; once = 0)
#else
#define FOR_LANES(lane) for (int(lane) = 0; (lane) < CUBE_LANES; (lane)++)
#endif

/* A spare number after each row spreads the lines of every axis over the memory's banks. */
enum { CUBE_ROW = CUBE_SIDE + 1, CUBE_PLANE = CUBE_ROW * CUBE_SIDE };
enum { CUBE_PLACES = CUBE_PLANE * CUBE_SIDE };

typedef struct {
    float at[CUBE_PLACES];
} Cube;

typedef struct __attribute__((aligned(16))) {
    float at[CUBE_SIDE][CUBE_SIDE];
} SmallMatrix;

/* The distance in a Cube's array between neighbours along an axis. */
KERNEL_INLINE int cube_stride(int axis)
{
    return axis == 0 ? 1 : axis == 1 ? CUBE_ROW : CUBE_PLANE;
}

/* The place of the number `index` on a lane's line along an axis. */
KERNEL_INLINE int cube_place(int lane, int axis, int index)
{
    return lane % CUBE_SIDE * cube_stride(axis == 0 ? 1 : 0) +
           lane / CUBE_SIDE * cube_stride(axis == 2 ? 1 : 2) + index * cube_stride(axis);
}

/* Multiplies every line of the cube along an axis by `matrix`. The whole team must call it. */
KERNEL_INLINE void cube_multiply(Cube *cube, const SmallMatrix *matrix, int axis)
{
    FOR_LANES (lane) {
        float line[CUBE_SIDE];
        UNROLL
        for (int k = 0; k < CUBE_SIDE; k++)
            line[k] = cube->at[cube_place(lane, axis, k)];
        UNROLL
        for (int i = 0; i < CUBE_SIDE; i++) {
            float sum = matrix->at[i][0] * line[0];
            UNROLL
            for (int k = 1; k < CUBE_SIDE; k++)
                sum += matrix->at[i][k] * line[k];
            cube->at[cube_place(lane, axis, i)] = sum;
        }
    }
}
