/* Runs a cell function over a box, as a CUDA grid. */
#pragma once

#include "kernels/primitives/arguments.h"
#include "kernels/primitives/cube.h"
#include "kernels/primitives/tally.h"

/* Keeps each thread from copying a kernel's arguments in order to index them. */
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1107
#define IN_PLACE __grid_constant__
#else
#define IN_PLACE
#endif

#ifndef LAUNCH_BOUNDS
#define LAUNCH_BOUNDS
#endif

constexpr int LAUNCH_THREADS = 256;
constexpr int LAUNCH_MAX_BLOCKS = 65535;

struct Launch {
    int3 cells;
    dim3 grid, block;
};

/* The CUDA grid for a box of cells. A block is fitted to the box, so that a thin box idles few
 * threads. There are at most `max_blocks` blocks, and threads stride over the remaining cells. */
static Launch launch_over(const int cells[3], int max_blocks)
{
    int block[3], grid[3], threads_left = LAUNCH_THREADS;
    for (int axis = 0; axis < 3; axis++) {
        block[axis] = 1;
        while (block[axis] < int_min(cells[axis], int_min(threads_left, 64)))
            block[axis] *= 2;
        threads_left /= block[axis];
        grid[axis] = int_min(pieces(cells[axis], block[axis]), max_blocks);
        max_blocks /= grid[axis];
    }
    return {make_int3(cells[0], cells[1], cells[2]), dim3(grid[0], grid[1], grid[2]),
            dim3(block[0], block[1], block[2])};
}

/* Calls `visit` for each cell of this thread. Threads stride along z first: the inner loop. */
template <class Visit>
static __device__ __forceinline__ void for_own_cells(int3 cells, Visit visit)
{
#pragma unroll 1
    for (int x = blockIdx.x * blockDim.x + threadIdx.x; x < cells.x; x += gridDim.x * blockDim.x)
#pragma unroll 1
        for (int y = blockIdx.y * blockDim.y + threadIdx.y; y < cells.y;
             y += gridDim.y * blockDim.y)
#pragma unroll 1
            for (int z = blockIdx.z * blockDim.z + threadIdx.z; z < cells.z;
                 z += gridDim.z * blockDim.z)
                visit(Cell{{x, y, z}});
}

/* Merges the threads' tallies in a fixed tree, into the block's place in `parts`. */
static __device__ void merge_block(const Tally &own, Tally *parts)
{
    __shared__ Tally tallies[LAUNCH_THREADS];
    const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    tallies[thread] = own;
    for (unsigned half = blockDim.x * blockDim.y * blockDim.z / 2; half > 0; half /= 2) {
        __syncthreads();
        if (thread < half)
            tally_merge(&tallies[thread], &tallies[thread + half]);
    }
    if (thread == 0)
        parts[(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x] = tallies[0];
}

#define DEFINE_MAP(name, Args, cell_function)                                                      \
    static __global__ void LAUNCH_BOUNDS name##_kernel(int3 cells, const IN_PLACE Args args)       \
    {                                                                                              \
        for_own_cells(cells, [&](Cell cell) { cell_function(&args, cell); });                      \
    }                                                                                              \
    static void name(const int cells[3], const Args *args, Stream stream)                          \
    {                                                                                              \
        if (!cells[0] || !cells[1] || !cells[2])                                                   \
            return;                                                                                \
        const Launch launch = launch_over(cells, LAUNCH_MAX_BLOCKS);                               \
        name##_kernel<<<launch.grid, launch.block, 0, (cudaStream_t)stream>>>(launch.cells,        \
                                                                              *args);              \
    }

#define DEFINE_REDUCTION(name, Args, cell_function)                                                \
    static __global__ void LAUNCH_BOUNDS name##_kernel(int3 cells, const IN_PLACE Args args,       \
                                                       Tally *parts)                               \
    {                                                                                              \
        Tally tally = {};                                                                          \
        for_own_cells(cells, [&](Cell cell) { cell_function(&args, cell, &tally); });              \
        merge_block(tally, parts);                                                                 \
    }                                                                                              \
    static int name(const int cells[3], const Args *args, Tally *parts)                            \
    {                                                                                              \
        const Launch launch = launch_over(cells, TALLY_MAX_PARTS);                                 \
        name##_kernel<<<launch.grid, launch.block>>>(launch.cells, *args, parts);                  \
        return launch.grid.x * launch.grid.y * launch.grid.z;                                      \
    }

/* A block for each cell, with a Work in shared memory; see cube.h. */
#define DEFINE_TEAMS(name, Args, Work, team_function)                                              \
    static __global__ void __launch_bounds__(CUBE_LANES)                                           \
        name##_kernel(int3 cells, const IN_PLACE Args args)                                        \
    {                                                                                              \
        __shared__ Work work;                                                                      \
        for (int z = blockIdx.z; z < cells.z; z += gridDim.z)                                      \
            for (int y = blockIdx.y; y < cells.y; y += gridDim.y)                                  \
                team_function(&args, Cell{{(int)blockIdx.x, y, z}}, &work);                        \
    }                                                                                              \
    static void name(const int cells[3], const Args *args, Stream stream)                          \
    {                                                                                              \
        const dim3 grid(cells[0], int_min(cells[1], LAUNCH_MAX_BLOCKS),                            \
                        int_min(cells[2], LAUNCH_MAX_BLOCKS));                                     \
        name##_kernel<<<grid, CUBE_LANES, 0, (cudaStream_t)stream>>>(                              \
            make_int3(cells[0], cells[1], cells[2]), *args);                                       \
    }
