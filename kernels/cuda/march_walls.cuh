/* Bounce-back at the walls of the box, in the marching step on a GPU. A warp at a wall holds up its
 * whole block, so a wall away from its edges has a short path of its own. */
#pragma once

#include "kernels/cuda/tile.cuh"
#include "kernels/lbm/column.h"
#include "kernels/lbm/step.h"

/* Hides a value's origin from the compiler, which then keeps the value in one register, and not its
 * parts or the tests on it in several. */
static __device__ __forceinline__ void keep_whole(unsigned &value)
{
    asm volatile("" : "+r"(value));
}

/* The walls at the sides of a run are one mask, with FACES bits for each cell. This gives the mask
 * in which the cells from `first` to `last` touch the same `faces`. */
static __host__ __device__ constexpr unsigned run_faces(unsigned faces, int first, int last)
{
    return faces << first * FACES | faces << last * FACES;
}

/* The walls at the sides of the run that begins at (x, y). */
template <class T>
static __device__ __forceinline__ unsigned run_side_walls(const Step &step, int x, int y)
{
    unsigned walls = 0;
    UNROLL
    for (int i = 0; i < T::RUN; i++)
        walls |= run_faces(step_walls_at(&step, 0, x + i) | step_walls_at(&step, 1, y), i, i);
    return walls;
}

/* Adds to a column what the wall on `face` returns, in a cell that has the walls `touched`. */
template <class T>
static __device__ __forceinline__ void cell_reflect(const Step &step, int face, unsigned touched,
                                                    const real *own, real f[POPULATIONS],
                                                    Column *column)
{
    T::recall(own, face_links(face), f);
    const Reflection reflection = wall_reflection(&step.walls, face, touched);
    wall_reflect(&reflection, face, f, column->open);
}

/* The short path: if FACE is the only wall of a whole run, reflects at it and returns true. */
template <class T, int FACE>
static __device__ __forceinline__ bool run_reflect_alone(const Step &step, unsigned side_walls,
                                                         const real *own, real f[][POPULATIONS],
                                                         Column columns[])
{
    constexpr int FIRST = FACE == X_MAX ? T::RUN - 1 : 0, LAST = FACE == X_MIN ? 0 : T::RUN - 1;
    keep_whole(side_walls);
    if (side_walls != run_faces(1U << FACE, FIRST, LAST))
        return false;
    UNROLL
    for (int i = FIRST; i <= LAST; i++)
        cell_reflect<T>(step, FACE, 1U << FACE, own + i, f[i], &columns[i]);
    return true;
}

/* Adds to a run's columns what the walls return in the plane z. */
template <class T>
static __device__ __forceinline__ void run_reflect(const Step &step, unsigned side_walls, int z,
                                                   const real *own, real f[][POPULATIONS],
                                                   Column columns[])
{
    if (!side_walls && z != 0 && z != step.last_plane)
        return;
    if (z != 0 && z != step.last_plane &&
        (run_reflect_alone<T, X_MIN>(step, side_walls, own, f, columns) ||
         run_reflect_alone<T, X_MAX>(step, side_walls, own, f, columns) ||
         run_reflect_alone<T, Y_MIN>(step, side_walls, own, f, columns) ||
         run_reflect_alone<T, Y_MAX>(step, side_walls, own, f, columns)))
        return;
    UNROLL
    for (int i = 0; i < T::RUN; i++) {
        unsigned touched = (side_walls >> i * FACES & ALL_FACES) | step_walls_at(&step, 2, z);
        keep_whole(touched);
        if (!touched)
            continue;
        UNROLL
        for (int face = 0; face < FACES; face++)
            if (touched & 1U << face)
                cell_reflect<T>(step, face, touched, own + i, f[i], &columns[i]);
    }
}
